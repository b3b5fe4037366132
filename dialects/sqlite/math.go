package sqlite

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/mattn/go-sqlite3"
)

// addMathFunctions supplies the functions that SQLite's usual builds have and
// the driver's lacks. Without them a view that calls one would look broken.
func addMathFunctions(conn *sqlite3.SQLiteConn) error {
	var errs []error
	add := func(name string, function any) { errs = append(errs, conn.RegisterFunc(name, function, true)) }
	for name, f := range map[string]func(float64) float64{
		"acos": math.Acos, "acosh": math.Acosh, "asin": math.Asin, "asinh": math.Asinh, "atan": math.Atan, "atanh": math.Atanh,
		"cos": math.Cos, "cosh": math.Cosh, "sin": math.Sin, "sinh": math.Sinh, "tan": math.Tan, "tanh": math.Tanh,
		"exp": math.Exp, "sqrt": math.Sqrt,
		"ln": ofPositive(math.Log), "log": ofPositive(math.Log10), "log10": ofPositive(math.Log10), "log2": ofPositive(math.Log2),
		"degrees": func(x float64) float64 { return x * 180 / math.Pi },
		"radians": func(x float64) float64 { return x * math.Pi / 180 },
	} {
		add(name, func(x any) float64 { return f(number(x)) })
	}
	for name, round := range map[string]func(float64) float64{"ceil": math.Ceil, "ceiling": math.Ceil, "floor": math.Floor, "trunc": math.Trunc} {
		add(name, func(x any) any {
			if whole, ok := x.(int64); ok {
				return whole
			}
			return round(number(x))
		})
	}
	for name, f := range map[string]func(x, y float64) float64{
		"atan2": math.Atan2, "mod": math.Mod, "pow": math.Pow, "power": math.Pow,
		"log": func(base, x float64) float64 { return ofPositive(math.Log)(x) / ofPositive(math.Log)(base) },
	} {
		add(name, func(x, y any) float64 { return f(number(x), number(y)) })
	}
	add("pi", func() float64 { return math.Pi })
	return errors.Join(errs...)
}

// number gives NaN, which SQLite stores as NULL, for what is no number.
func number(value any) float64 {
	switch value := value.(type) {
	case int64:
		return float64(value)
	case float64:
		return value
	case string:
		if parsed, err := strconv.ParseFloat(strings.TrimSpace(value), 64); err == nil {
			return parsed
		}
	}
	return math.NaN()
}

func ofPositive(f func(float64) float64) func(float64) float64 {
	return func(x float64) float64 {
		if x <= 0 {
			return math.NaN()
		}
		return f(x)
	}
}
