/* R looks for this symbol, and the linker would drop it from a static library. */

#include <R_ext/Rdynload.h>

void R_init_ccubes_extendr(DllInfo *dll);

void R_init_ccubes(DllInfo *dll) {
    R_init_ccubes_extendr(dll);
    R_useDynamicSymbols(dll, FALSE);
}
