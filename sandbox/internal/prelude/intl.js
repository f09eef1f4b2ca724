// biome-ignore lint/correctness/noUnusedVariables: called by the wrapper in prelude.go
function install() {}
