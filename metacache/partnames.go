package metacache

import (
	"encoding/binary"
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

// PartName is the name of a constraint, an index, a trigger, a policy, a rule or an enum's label.
type PartName struct {
	Kind catalog.PartKind
	// Rest is the name, less that of its object if AfterOwner is set. Most begin with that, and the rest repeats.
	Rest       string
	AfterOwner bool
}

// NewPartName leaves out the owner's name where an underscore follows it.
func NewPartName(owner catalog.Ref, kind catalog.PartKind, name string) PartName {
	if rest, isAfter := strings.CutPrefix(name, owner.Name); isAfter && strings.HasPrefix(rest, "_") {
		return PartName{kind, rest, true}
	}
	return PartName{kind, name, false}
}

// storedKinds are stored by their places, so new ones go last.
var storedKinds = []catalog.PartKind{
	catalog.PartKind(catalog.PrimaryKey), catalog.PartKind(catalog.Unique), catalog.PartKind(catalog.Check),
	catalog.PartKind(catalog.Exclusion), catalog.PartKind(catalog.NotNull),
	catalog.PartIndex, catalog.PartTrigger, catalog.PartPolicy, catalog.PartRule, catalog.PartLabel,
}

const (
	afterOwnerBit = 0x80
	// endOfParts tells an object that has no parts from one whose parts were not stored.
	endOfParts = 0x7f
)

// packParts returns, for each named part, a byte for its kind and then the sized rest of its name.
func packParts(d *catalog.Details) (packed []byte) {
	add := func(kind catalog.PartKind, name string) {
		part, head := NewPartName(d.Ref, kind, name), slices.Index(storedKinds, kind)
		if name == "" || head < 0 {
			return
		}
		if part.AfterOwner {
			head |= afterOwnerBit
		}
		packed = appendSized(append(packed, byte(head)), []byte(part.Rest))
	}
	for _, constraint := range d.Constraints {
		add(catalog.PartKind(constraint.Kind), constraint.Name)
	}
	for _, index := range d.Indexes {
		add(catalog.PartIndex, index.Name)
	}
	for _, trigger := range d.Triggers {
		add(catalog.PartTrigger, trigger.Name)
	}
	for _, policy := range d.Policies {
		add(catalog.PartPolicy, policy.Name)
	}
	for _, rule := range d.Rules {
		add(catalog.PartRule, rule.Name)
	}
	for _, label := range d.Labels {
		add(catalog.PartLabel, label)
	}
	return append(packed, endOfParts)
}

// ScanPartNames visits the named parts of one of the database's objects, its constraints
// first. It decodes details only if the row is from before those names were stored.
func (d *Database) ScanPartNames(row *ColumnNames, visit func(PartName)) error {
	packed := row.parts
	if len(packed) == 0 {
		details, err := d.details.Get(row.Ref)
		if details == nil {
			return err
		}
		packed = packParts(details)
	}
	for len(packed) > 1 {
		head := packed[0]
		packed = packed[1:]
		rest, isWhole := cutSized(&packed)
		if !isWhole {
			return ErrDamaged
		}
		if kind := int(head &^ afterOwnerBit); kind < len(storedKinds) {
			visit(PartName{storedKinds[kind], string(rest), head&afterOwnerBit != 0})
		}
	}
	return nil
}

// appendSized appends the length of data as a varint, and then data.
func appendSized(stream, data []byte) []byte {
	return append(binary.AppendUvarint(stream, uint64(len(data))), data...)
}

// cutSized takes what appendSized wrote off a stream. An empty stream gives nothing.
func cutSized(stream *[]byte) (data []byte, isWhole bool) {
	length, size := binary.Uvarint(*stream)
	if size <= 0 || length > uint64(len(*stream)-size) {
		return nil, len(*stream) == 0
	}
	data, *stream = (*stream)[size:][:length], (*stream)[size:][length:]
	return data, true
}
