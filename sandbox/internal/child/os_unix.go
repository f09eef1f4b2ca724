//go:build unix

package child

import "syscall"

// ownGroup keeps a terminal's interrupt from reaching the child, so that its
// parent decides when a script ends.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
