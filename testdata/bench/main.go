// Bench measures a schematree binary beside its peers, and prints the ratios as
// a Markdown table. It runs on Linux, whose /proc gives memory and CPU time.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

type options struct {
	binary, dir string
	seed        uint64
	repeats     int
	// budget ends the repeats of one measurement early, and limit ends a peer's run.
	budget, limit time.Duration
	datasets      []dataset
	rows          *regexp.Regexp
	generateOnly  bool
}

func main() {
	log.SetFlags(log.Ltime)
	o, err := parseFlags()
	if err == nil {
		err = run(o)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func parseFlags() (o options, err error) {
	var names []string
	for _, d := range datasets {
		names = append(names, d.String())
	}
	flag.StringVar(&o.binary, "binary", "bin/schematree", "the `program` to measure")
	flag.StringVar(&o.dir, "dir", cmp.Or(os.Getenv("SCHEMATREE_BENCH_DIR"), ".bench"), "the `directory` that keeps generated data between runs")
	flag.Uint64Var(&o.seed, "seed", 1, "the seed of the catalogs")
	flag.IntVar(&o.repeats, "repeats", 15, "the most samples of one measurement on 200, 10k, 100k and rows; other shapes take a third")
	flag.DurationVar(&o.budget, "budget", 3*time.Second, "the time for one measurement's samples; the first three get three times this")
	flag.DurationVar(&o.limit, "limit", 2*time.Minute, "give up on a peer's command after this long, and on its screen after an eighth of it")
	flag.BoolVar(&o.generateOnly, "generate", false, "make the data and measure nothing")
	shapes := flag.String("shapes", strings.Join(names, ","), "the data to measure on")
	rows := flag.String("rows", "", "measure only the rows that match this `regexp`, whatever their case")
	flag.Parse()

	for name := range strings.SplitSeq(*shapes, ",") {
		i := slices.Index(names, strings.TrimSpace(name))
		if i < 0 {
			return o, fmt.Errorf("there is no shape %q; use %s", name, strings.Join(names, ", "))
		}
		o.datasets = append(o.datasets, datasets[i])
	}
	if o.rows, err = regexp.Compile("(?i)" + *rows); err != nil {
		return o, err
	}
	o.dir, err = filepath.Abs(o.dir)
	return o, err
}

func run(o options) error {
	// All data is made first, so that no measurement shares the machine with a generator.
	for _, d := range o.datasets {
		if err := d.ensure(o.dir, o.seed); err != nil {
			return fmt.Errorf("cannot make %s: %w\nServers run unprivileged; if they cannot reach %s, set SCHEMATREE_BENCH_DIR", d, err, o.dir)
		}
	}
	if o.generateOnly {
		return nil
	}
	fmt.Printf("Medians of up to %d runs (fewer of slow ones), seed %d, on %d cores of %s/%s. Remote adds a round trip of %s.\n\n",
		o.repeats, o.seed, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, roundTrip)
	fmt.Println("| Data | What | schematree | Beside | Its figure | Ratio | Target | Result |")
	fmt.Println("|---|---|--:|---|--:|--:|--:|---|")
	l := newLab(o)
	results := map[verdict]int{}
	for _, d := range o.datasets {
		for _, r := range rowsOf(d) {
			if o.rows.MatchString(r.title()) {
				cells, result := r.judge(l)
				results[result]++
				fmt.Printf("| %s | %s | %s | %s |\n", d, r.title(), strings.Join(cells, " | "), result)
			}
		}
		l.closeFixtures()
	}
	fmt.Printf("\n%d met, %d missed, %d without a peer to judge by.\n", results[met], results[missed], results[unjudged])
	if results[failed] > 0 {
		return fmt.Errorf("%d measurements of schematree failed", results[failed])
	}
	return nil
}
