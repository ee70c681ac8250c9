# A number from the units package, as from `sf::st_area()`, in `unit`. Others are taken to be in it.
in_unit <- function(x, unit, arg = caller_arg(x), call = caller_env()) {
  if (!inherits(x, "units")) {
    return(x)
  }
  check_package("units", "to convert numbers that carry a unit", call)
  found <- units::deparse_unit(x)
  if (!units::ud_are_convertible(found, unit)) {
    stop_duiker(
      "{.arg {arg}} is in {.val {found}}, which cannot be converted to {.val {unit}}.",
      "units", call = call
    )
  }
  stats::setNames(as.numeric(units::set_units(x, unit, mode = "standard")), names(x))
}
