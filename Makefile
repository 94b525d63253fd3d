VERSION := $(shell sed -n 's/.*define LIFEGEN_VERSION "\(.*\)"/\1/p' include/lifegen/lifegen.h)
SONAME := liblifegen.so.0

BUILD ?= build
CFLAGS ?= -O2 -g
OBJCOPY ?= objcopy
PKG_CONFIG ?= pkg-config
PYTHON ?= /usr/bin/python3
# The title face, embedded in the binary.
FONT ?= $(firstword $(wildcard $(addsuffix /DejaVuSans.ttf, /usr/share/fonts/truetype/dejavu \
	/usr/share/fonts/dejavu-sans-fonts /usr/share/fonts/dejavu /usr/share/fonts/TTF)) DejaVuSans.ttf)

# FFmpeg is loaded when a video is asked for, so only its headers are needed here.
LINKED_PACKAGES := libpng zlib freetype2 jansson
HEADER_PACKAGES := libavcodec libavformat libavutil $(LINKED_PACKAGES)
PACKAGE_FLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(HEADER_PACKAGES)))
OTHER_LIBS := -lgif -lm -ldl -pthread
LIBS := -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(LINKED_PACKAGES)) $(OTHER_LIBS)

# Fused multiply-add would make pictures depend on the CPU.
PROJECT_FLAGS := -std=c11 -D_GNU_SOURCE -Iinclude -Isrc $(PACKAGE_FLAGS) -Wall -Wextra -Wshadow \
	-Wmissing-prototypes -ffp-contract=off -fPIC -fvisibility=hidden -pthread
COMPILE = $(CC) $(PROJECT_FLAGS) $(WERROR) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c
LINK = $(CC) $(CFLAGS) $(LDFLAGS)

# A file named *_simd.c is compiled once an instruction set: see src/base/variant.h.
VARIANTS := portable $(if $(filter x86_64-%,$(shell $(CC) -dumpmachine)),avx2 avx512)
VARIANT_FLAGS_avx2 := -mavx2 -mbmi -mbmi2 -mpopcnt
VARIANT_FLAGS_avx512 := $(VARIANT_FLAGS_avx2) -mavx512f -mavx512bw -mavx512vl

SOURCES := $(sort $(wildcard src/*/*.c))
SIMD_SOURCES := $(filter %_simd.c,$(SOURCES))
ASSETS := $(sort $(filter-out %.c %.h,$(wildcard src/*/*.*)))
OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out $(SIMD_SOURCES),$(SOURCES))) \
	$(foreach variant,$(VARIANTS),$(SIMD_SOURCES:%.c=$(BUILD)/%.$(variant).o)) \
	$(ASSETS:%=$(BUILD)/%.embed.o) $(BUILD)/src/render/font.embed.o
MAIN_OBJECT := $(BUILD)/src/cli/main.o
LIBRARY_OBJECTS := $(filter-out $(BUILD)/src/cli/% $(BUILD)/src/sweep/%,$(OBJECTS))
# Everything but main, with its symbols visible, for the program, the tests and the benchmarks.
INTERNAL := $(BUILD)/internal.a

.PHONY: all clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/lifegen $(BUILD)/liblifegen.a $(BUILD)/$(SONAME)

$(BUILD)/lifegen: $(MAIN_OBJECT) $(INTERNAL)
	$(LINK) -o $@ $^ $(LIBS)

$(INTERNAL): $(filter-out $(MAIN_OBJECT),$(OBJECTS))
	@rm -f $@
	@$(AR) qcs $@ $^

# One object with its internal names made local, so that they cannot clash with a program's own.
$(BUILD)/liblifegen.a: $(LIBRARY_OBJECTS)
	@$(CC) -r -nostdlib -o $(BUILD)/liblifegen.o $^
	$(OBJCOPY) --localize-hidden $(BUILD)/liblifegen.o
	$(AR) rcs $@ $(BUILD)/liblifegen.o

$(BUILD)/$(SONAME): $(BUILD)/liblifegen.a
	$(LINK) -shared -Wl,-soname,$(SONAME) -o $@ $(BUILD)/liblifegen.o $(LIBS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -o $@ $<

define VARIANT_RULE
$(BUILD)/%.$(1).o: %.c
	@mkdir -p $$(@D)
	$$(COMPILE) -DVARIANT=$(1) $(VARIANT_FLAGS_$(1)) -o $$@ $$<
endef
$(foreach variant,$(VARIANTS),$(eval $(call VARIANT_RULE,$(variant))))

$(BUILD)/%.embed.c: % scripts/embed
	@mkdir -p $(@D)
	scripts/embed $(subst .,_,$(<F)) $< >$@

$(BUILD)/src/render/font.embed.c: $(FONT) scripts/embed
	@mkdir -p $(@D)
	scripts/embed font $< >$@

$(BUILD)/%.embed.o: $(BUILD)/%.embed.c
	$(COMPILE) -o $@ $<

clean:
	rm -rf $(BUILD)

include tests/tests.mk $(wildcard tests/*/*.mk)
include scripts/bench/bench.mk
include scripts/package/package.mk
include scripts/lint.mk
-include $(wildcard $(BUILD)/*/*/*.d $(BUILD)/*/*/*/*.d)
