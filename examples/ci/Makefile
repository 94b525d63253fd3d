# Renders each patterns/NAME.rle to animations/NAME.gif, and again only when it changes. `make -j` uses every core.
OPTIONS ?= --generations 120 --max-size 10MB

all: $(patsubst patterns/%.rle,animations/%.gif,$(wildcard patterns/*.rle))

animations/%.gif: patterns/%.rle
	@mkdir -p $(@D)
	lifegen '$<' $(OPTIONS) --save '$@'

.PHONY: all
