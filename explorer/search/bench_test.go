package search_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer/search"
	"schematree/explorer/snapshottest"
	"schematree/metacache"
)

const vocabulary = `account address amount balance batch carrier channel city code contract country created currency customer
	delivery discount event invoice item ledger method note order owner payment price product quantity refund region
	shipment status stock supplier tax total updated user vendor weight`

// lifelike makes tables of 22 columns, of which own have names that no other table has.
func lifelike(b *testing.B, tables, own int) *metacache.Snapshot {
	random, words := rand.New(rand.NewPCG(1, 2)), strings.Fields(vocabulary)
	pair := func() string { return words[random.IntN(len(words))] + "_" + words[random.IntN(len(words))] }
	objects := make([]catalog.Description, tables)
	for i := range objects {
		columns := []string{"id|bigint", words[i%len(words)] + "_id|bigint"}
		for c := range 20 {
			name := pair()
			if c < own {
				name += fmt.Sprint("_", i)
			}
			columns = append(columns, name+[]string{"|text", "|integer", "|jsonb"}[len(name)%3])
		}
		objects[i] = table(fmt.Sprint("schema_", i/500), fmt.Sprint(pair(), "_", i), columns...)
		if i%4 == 0 {
			objects[i].Object.Comment = fmt.Sprintf("One row for each %s, since release %d.", pair(), i)
		}
	}
	server := fake.New("shop")
	server.NoMarkers, server.Batch = true, 5000
	server.Put(objects...)
	return snapshottest.Read(b, server)
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func BenchmarkSearch(b *testing.B) {
	for _, shape := range []struct {
		name        string
		tables, own int
	}{{"10k", 10_000, 1}, {"100k", 100_000, 1}, {"10k-distinct", 10_000, 20}, {"100k-distinct", 100_000, 20}} {
		b.Run(shape.name, func(b *testing.B) {
			snapshot := lifelike(b, shape.tables, shape.own)
			before := liveBytes()
			index := build(b, snapshot, nil)
			size := liveBytes() - before
			b.Run("build", func(b *testing.B) {
				for b.Loop() {
					build(b, snapshot, nil)
				}
				b.ReportMetric(size/(1<<20), "MiB-held")
			})
			for _, query := range []string{"e", "id", "cust", "customer_id", "shpmnt", "tax_total_4242", "order.price", "schema_3.ord", "type:jsonb", "zzz"} {
				b.Run(query, func(b *testing.B) {
					var results search.Results
					for b.Loop() {
						results = snapshottest.Must(index.Search(b.Context(), query, 100))
					}
					b.ReportMetric(float64(results.Total), "matches")
				})
			}
		})
	}
}
