package servers

import "syscall"

func attributes(abort syscall.Signal) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Credential: credential(), Pdeathsig: abort}
}
