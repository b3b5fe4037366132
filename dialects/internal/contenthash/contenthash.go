// Package contenthash makes change markers for engines that offer none, by
// hashing all that was read. Such a marker moves exactly when its object does.
package contenthash

import (
	"runtime"
	"sync"

	"github.com/fxamacker/cbor/v2"
	"github.com/zeebo/xxh3"

	"schematree/dialects/catalog"
)

// SetMarkers sets the marker of each object's listing, details and links.
func SetMarkers(objects []*catalog.Description) {
	var workers sync.WaitGroup
	cores := runtime.GOMAXPROCS(0)
	for first := range cores {
		workers.Go(func() {
			for i := first; i < len(objects); i += cores {
				object := objects[i]
				listing := &object.Object
				marker := hash(listing.Ref, listing.Comment, listing.Parent, listing.Extension, &object.Details, &object.Links)
				listing.Marker, object.Details.Marker, object.Links.Marker = marker, marker, marker
			}
		})
	}
	workers.Wait()
}

// Markers returns the markers of a database whose objects have been through SetMarkers.
func Markers(schemas catalog.Schemas, objects []*catalog.Description) catalog.Markers {
	markers := catalog.Markers{Schemas: schemas, Objects: make([]catalog.Object, len(objects))}
	var sum catalog.Marker
	for i, object := range objects {
		markers.Objects[i] = object.Object
		sum += object.Object.Marker
	}
	markers.Version.Marker = hash(schemas, sum)
	return markers
}

func hash(parts ...any) catalog.Marker {
	encoded, err := cbor.Marshal(parts)
	if err != nil {
		return 0
	}
	return catalog.Marker(xxh3.Hash(encoded))
}
