# Runs the README's example. It tests the conda package, and tools/demo.R plots its results.
readme <- readLines("README.md", encoding = "UTF-8")
section <- readme[-seq_len(match("## Example", readme))]
fences <- grep("^```", section)
source(exprs = parse(text = section[(fences[[1]] + 1):(fences[[2]] - 1)]), echo = TRUE)
