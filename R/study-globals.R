# The objects outside any package that a study's code reads, and those that they read in turn.
# Each is a list of its `name`, its `value`, its `home` environment, and `is_state`: whether the
# code itself changes it, as it does a counter.
objects_used <- function(x, found = list()) {
  for (code in code_within(x)) {
    for (name in global_names(code)) {
      object <- find_object(name, code)
      if (is.null(object)) next
      is_same <- \(other) other$name == name && identical(other$home, object$home)
      known <- Position(is_same, found)
      if (is.na(known)) {
        found <- objects_used(object$value, c(found, list(object)))
      } else if (object$is_state) {
        found[[known]] <- object
      }
    }
  }
  stats::setNames(found, vapply(found, `[[`, "", "name"))
}

# The user's functions and formulas in an object. Those of a fit have done their work.
code_within <- function(x, seen = list()) {
  if (rlang::is_closure(x) || rlang::is_formula(x, scoped = TRUE)) {
    return(if (!is_package_env(environment(x))) list(x))
  }
  if (is.environment(x)) {
    return(code_within(environment_contents(x, seen), c(seen, x)))
  }
  if (is.list(x) && !inherits(x, "duiker_fit")) {
    unlist(lapply(Filter(is.recursive, unclass(x)), code_within, seen), FALSE, FALSE)
  }
}

# Nothing for the workspace, a package, an object of compiled code, or one that holds itself.
environment_contents <- function(env, seen) {
  if (isS4(env) || nzchar(environmentName(env)) || any(vapply(seen, identical, TRUE, env))) {
    return(list())
  }
  names <- sort(ls(env, all.names = TRUE), method = "radix")
  mget(Filter(\(name) !bindingIsActive(name, env), names), env)
}

is_package_env <- function(env) {
  isNamespace(env) || grepl("^(base$|package:|imports:)", environmentName(env))
}

global_names <- function(code) {
  globals::findGlobals(
    list(code, globals::walkAST(code, call = confine_branches)), environment(code),
    method = c("ordered", "dfs"), dotdotdot = "return", attributes = FALSE
  )
}

# After `if (rare) density <- 1`, `density` may still be the global one. So what a branch assigns
# takes another name within it, unless both branches assign it.
confine_branches <- function(call) {
  if (!rlang::is_call(call, "if")) {
    return(call)
  }
  assigned <- lapply(as.list(call)[-(1:2)], assigned_names, c("<-", "="))
  certain <- if (length(assigned) == 2) intersect(assigned[[1]], assigned[[2]])
  for (i in seq_along(assigned)) {
    own <- rlang::set_names(as.character(setdiff(assigned[[i]], certain)))
    renamed <- lapply(own, \(name) as.name(paste(name, "in a branch")))
    call[i + 2] <- list(do.call(substitute, list(call[[i + 2]], renamed)))
  }
  call
}

assigned_names <- function(code, operators) {
  if (!is.call(code)) {
    return(NULL)
  }
  target <- if (rlang::is_call(code, operators)) utils::head(all.vars(code[[2]]), 1)
  c(target, unlist(lapply(as.list(code), assigned_names, operators)))
}

find_object <- function(name, code) {
  # An argument that was never given has no value.
  found <- tryCatch(globals::globalsByName(name, environment(code)), error = \(e) NULL)
  home <- attr(found, "where")[[name]]
  if (is.null(home) || is_package_env(home)) {
    return(NULL)
  }
  value <- found[[name]]
  changes <- c("<<-", if (is.environment(value)) c("<-", "="))
  is_state <- is.function(code) && name %in% assigned_names(body(code), changes)
  list(name = name, value = value, home = home, is_state = is_state)
}

# A function takes its own environments to a daemon, but not the workspace or what is attached.
objects_to_send <- function(used) {
  lapply(Filter(\(object) nzchar(environmentName(object$home)), used), `[[`, "value")
}
