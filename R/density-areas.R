# The areas, in km², that turn density into abundance.

# Any area of a km² or more comes to this in m², and hardly any survey stands for so many km².
most_km2 <- 1e6

# `area` as plain km². `times` is the number of rows or groups that each value stands for.
area_in_km2 <- function(area, times = 1, arg = caller_arg(area), call = caller_env()) {
  total <- if (is.numeric(area) && !inherits(area, "units")) sum(area * times) else 0
  if (isTRUE(total >= most_km2 && is.finite(total))) {
    stop_duiker(c(
      "{.arg {arg}} must be in km\u00b2, and comes to {format_count(signif(total, 3))}.",
      i = "That looks like m\u00b2: divide it by a million.",
      i = "If the area is really so large, give its unit: {.code units::set_units(area, \"km2\")}."
    ), "units", call = call)
  }
  in_unit(area, "km2", arg, call)
}

row_areas <- function(area, cells, call = caller_env()) {
  if (rlang::is_string(area)) {
    check_newdata_has(cells, area, call)
    area <- cells[[area]]
  }
  area <- area_in_km2(area, if (length(area) == 1) nrow(cells) else 1, "area", call)
  if (length(area) == 1 && nrow(cells) > 1 && is.numeric(area)) {
    inform_duiker(
      "{.arg area} is that of each row: {format_count(area * nrow(cells))} km\u00b2 in all."
    )
  }
  rep_len(check_number(area, min = 0, size = unique(c(1, nrow(cells))), call = call), nrow(cells))
}

# The `groups` of sites with their `areas`, from the `area` of `estimate_abundance()`.
with_group_areas <- function(groups, area, fit, call = caller_env()) {
  strata <- fit[["strata"]]
  if (is.null(area) || identical(area, strata$area_name)) {
    if (!strata$has_unit) area_in_km2(strata$areas, arg = strata$area_name, call = call)
    return(stratify(groups, strata, fit$units))
  }
  if (rlang::is_string(area)) {
    area <- column_areas(area, fit, groups, call)
  } else {
    area <- check_number(area_in_km2(area, call = call), above = 0, size = NULL, call = call)
    key <- Find(\(key) all(as.character(key) %in% names(area)), groups$keys)
    named <- if (is.null(key) && rlang::is_named(area)) named_strata(area, fit, call)
    if (!is.null(named)) {
      return(check_groups_have_area(stratify(groups, named, fit$units), call))
    }
    if (is.null(key) && (length(area) > 1 || rlang::is_named(area) && length(groups$keys) > 0)) {
      stop_duiker(c(
        "{.arg area} must be one number, or be named by the strata or by the groups of {.arg by}.",
        i = if (length(groups$keys) > 0) "They are {.val {unique(as.character(groups$keys[[1]]))}}."
      ), "argument", call = call)
    }
    if (!is.null(key)) area <- area[as.character(key)]
  }
  replace(stratify(groups, strata, fit$units), "areas", list(unname(area)))
}

column_areas <- function(name, fit, groups, call) {
  values <- unit_covariates(fit$survey, name, call)[[1]]
  if (any(differs_within(values, groups$group))) {
    stop_duiker(c(
      "{.val {name}} differs between sites that are summed together.",
      i = "Name the column of their regions with {.arg by}, and give {.code total = TRUE}."
    ), "argument", call = call)
  }
  values <- values[match(seq_len(max(groups$group)), groups$group)]
  values <- area_in_km2(values, arg = name, call = call)
  check_number(values, above = 0, size = NULL, arg = name, call = call)
}

check_groups_have_area <- function(groups, call) {
  lacking <- groups$areas == 0
  if (any(lacking)) {
    stop_duiker(
      "{.arg area} has no area for {.val {key_labels(groups$keys, ', ')[lacking]}}.", "argument",
      call = call
    )
  }
  groups
}

# Whether the survey gives its strata areas that can be km².
has_known_areas <- function(fit) {
  strata <- fit[["strata"]]
  !is.null(strata) && (strata$has_unit || sum(strata$areas) < most_km2)
}
