package catalog

// Size is the engine's own estimate for a table or a materialized view. Zero means none or unknown.
type Size struct {
	Ref  Ref   `cbor:"-"`
	Rows int64 `cbor:"1,keyasint,omitempty"`
	// Bytes includes the indexes, and values that are stored apart.
	Bytes int64 `cbor:"2,keyasint,omitempty"`
}
