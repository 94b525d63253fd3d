# lifegen again, with calls that fail on request. The libraries are linked statically, so that their calls fail too.
FAULTY := $(BUILD)/tests/faults/lifegen
WRAPPED := $(shell sed -n 's/^WRAP.[^,]*, \([a-z0-9_]*\),.*/\1/p' tests/faults/inject.c)

$(FAULTY): $(BUILD)/tests/faults/inject.o $(MAIN_OBJECT) $(INTERNAL)
	$(LINK) -o $@ $^ $(WRAPPED:%=-Wl,--wrap=%) -Wl,-Bstatic $(shell $(PKG_CONFIG) --libs $(LINKED_PACKAGES)) -lgif \
		-Wl,-Bdynamic,--as-needed $(shell $(PKG_CONFIG) --static --libs $(LINKED_PACKAGES)) $(OTHER_LIBS)

test-programs test-e2e: $(FAULTY)
