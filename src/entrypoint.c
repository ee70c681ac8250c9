// R looks for R_init_duiker. Calling into the static library keeps the linker from dropping it.
void R_init_duiker_extendr(void *dll);
void register_extendr_panic_hook(void);

void R_init_duiker(void *dll) {
  // A panic becomes an R error, and need not be printed too.
  register_extendr_panic_hook();
  R_init_duiker_extendr(dll);
}
