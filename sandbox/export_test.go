package sandbox

// Turns is how many scripts may compute at once.
var Turns = cap(turns)
