package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"schematree/explorer/display"
	"schematree/explorer/lint"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func usageError(cmd *cobra.Command, format string, args ...any) error {
	return withNext(fmt.Errorf(format, args...), "usage: %s\nSee `%s --help`.", cmd.UseLine(), cmd.CommandPath())
}

// flagError words its own errors, as those of pflag would repeat a password.
func flagError(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		dashes := "--"
		if unknown.GetSpecifiedShortnames() != "" {
			dashes = "-"
		}
		return usageError(cmd, "unknown flag %s", display.Typed(dashes+unknown.GetSpecifiedName()))
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return usageError(cmd, "--%s takes %s, not %s", invalid.GetFlag().Name, expected(invalid.GetFlag().Value), display.Typed(invalid.GetValue()))
	}
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return usageError(cmd, "--%s needs a value", missing.GetFlag().Name)
	}
	return usageError(cmd, "a flag is malformed")
}

func expected(value pflag.Value) string {
	switch value := value.(type) {
	case *duration:
		return "a time such as 10s, 12h or 30d"
	case *choice:
		return "one of " + strings.Join(value.options, ", ")
	case *kindFlag:
		return "a kind of object, such as table, function or extension"
	case *rulesFlag:
		return "any of " + rulesFlag(lint.Rules()).String()
	case *count:
		return "a whole number, 0 or more"
	default:
		return "no value"
	}
}

// takesArguments holds a command to the arguments that its usage line names.
func takesArguments(cmd *cobra.Command, args []string) error {
	names := argumentNames(cmd)
	switch {
	case len(args) < len(names) && !strings.HasPrefix(names[len(args)], "["):
		return usageError(cmd, "%s is missing", strings.TrimSuffix(names[len(args)], "..."))
	case len(args) <= len(names) || isVariadic(cmd):
		return nil
	case cmd.HasSubCommands():
		return fmt.Errorf("unknown command %s; use one of %s", display.Typed(args[0]), strings.Join(commandNames(cmd), ", "))
	default:
		return usageError(cmd, "too many arguments; put quotes round one that has spaces")
	}
}

func commandNames(parent *cobra.Command) []string {
	var names []string
	for _, cmd := range parent.Commands() {
		names = append(names, cmd.Name())
	}
	return names
}

func argumentNames(cmd *cobra.Command) []string {
	return strings.Fields(cmd.Use)[1:]
}

func isVariadic(cmd *cobra.Command) bool {
	return strings.Contains(cmd.Use, "...")
}

// duration is a flag's positive time, which may begin with days.
type duration time.Duration

var daysAndRest = regexp.MustCompile(`^(?:(\d{1,5})d)?(\d.*)?$`)

func (d *duration) Set(text string) error {
	parts := daysAndRest.FindStringSubmatch(text)
	if parts == nil {
		return strconv.ErrSyntax
	}
	days, _ := strconv.Atoi(parts[1]) // No days are zero days.
	total, err := time.ParseDuration(fmt.Sprintf("%dh%s", days*24, parts[2]))
	if err != nil || total <= 0 {
		return strconv.ErrSyntax
	}
	*d = duration(total)
	return nil
}

func (d *duration) Type() string { return "duration" }

func (d *duration) String() string {
	if *d == 0 {
		return "0"
	}
	return time.Duration(*d).String()
}

// count is a flag's number that is not negative.
type count int

func (c *count) Set(text string) error {
	n, err := strconv.ParseUint(text, 10, 31)
	*c = count(n)
	return err
}

func (c *count) Type() string   { return "int" }
func (c *count) String() string { return strconv.Itoa(int(*c)) }

// choice is a flag's word, out of a few.
type choice struct {
	chosen  string
	options []string
}

func (c *choice) Set(text string) error {
	c.chosen = strings.ToLower(text)
	if !slices.Contains(c.options, c.chosen) {
		return strconv.ErrSyntax
	}
	return nil
}

func (c *choice) Type() string   { return strings.Join(c.options, "|") }
func (c *choice) String() string { return c.chosen }
