# The decoder of a seven-segment display, with terms shared among its outputs.

library(ccubes)

decoder <- cc_read_pla(system.file("extdata", "seven-segment.pla", package = "ccubes"))
cover <- cc_minimize(decoder)
print(cover)
print(predict(cover, 0:9))
cc_write_pla(cover)
