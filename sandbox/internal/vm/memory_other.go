//go:build !linux

package vm

import "errors"

func newSharedBase(*state) (*base, error) { return nil, errors.ErrUnsupported }
