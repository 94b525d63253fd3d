PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
DOCDIR ?= $(DATADIR)/doc/lifegen

REFERENCE := $(BUILD)/scripts/package/reference
MANUAL := README.md CHANGELOG.md LICENSE $(wildcard docs/*.md docs/images/*)
DIST := lifegen-$(VERSION)
DIST_FILES := Makefile README.md CHANGELOG.md LICENSE src include scripts tests examples docs .ci .clang-format \
	.clang-tidy .flake8 .gitignore

# SOURCE:DESTINATION, for both install and uninstall.
INSTALLED_DATA = include/lifegen/lifegen.h:$(INCLUDEDIR)/lifegen/lifegen.h \
	$(BUILD)/liblifegen.a:$(LIBDIR)/liblifegen.a \
	$(BUILD)/$(SONAME):$(LIBDIR)/$(SONAME) \
	$(BUILD)/lifegen.pc:$(LIBDIR)/pkgconfig/lifegen.pc \
	$(BUILD)/reference.man:$(DATADIR)/man/man1/lifegen.1 \
	$(BUILD)/reference.bash:$(DATADIR)/bash-completion/completions/lifegen \
	$(BUILD)/reference.zsh:$(DATADIR)/zsh/site-functions/_lifegen \
	$(foreach file,$(MANUAL),$(file):$(DOCDIR)/$(file))

.PHONY: install uninstall dist deb options-page $(BUILD)/lifegen.pc

$(REFERENCE): $(patsubst %.c,$(BUILD)/%.o,$(wildcard scripts/package/*.c)) $(INTERNAL)
	$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/reference.%: $(REFERENCE)
	$< $* >$@

options-page: $(BUILD)/reference.md
	cp $< docs/options.md

# Made anew each time, since the folders can change from one install to the next.
$(BUILD)/lifegen.pc: scripts/package/lifegen.pc.in
	@mkdir -p $(@D)
	sed -e 's|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|; s|@VERSION@|$(VERSION)|' \
		-e 's|@PACKAGES@|$(filter-out jansson,$(LINKED_PACKAGES))|; s|@LIBS@|$(OTHER_LIBS)|' $< >$@

install: all $(BUILD)/lifegen.pc $(addprefix $(BUILD)/reference.,man bash zsh)
	install -D -m 755 $(BUILD)/lifegen "$(DESTDIR)$(BINDIR)/lifegen"
	@for pair in $(INSTALLED_DATA); do install -D -m 644 "$${pair%%:*}" "$(DESTDIR)$${pair#*:}" || exit; done
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/liblifegen.so"

uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/lifegen" "$(DESTDIR)$(LIBDIR)/liblifegen.so"
	@for pair in $(INSTALLED_DATA); do rm -f "$(DESTDIR)$${pair#*:}" || exit; done
	@for folder in $(INCLUDEDIR)/lifegen $(DOCDIR)/docs/images $(DOCDIR)/docs $(DOCDIR); do \
		[ ! -d "$(DESTDIR)$$folder" ] || rmdir --ignore-fail-on-non-empty "$(DESTDIR)$$folder"; done

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/$(DIST).tar.gz --transform 's|^|$(DIST)/|' --sort=name --owner=0 --group=0 --numeric-owner \
		--exclude=__pycache__ $(DIST_FILES)

deb: dist
	scripts/package/build-deb $(BUILD)/$(DIST).tar.gz $(VERSION)
