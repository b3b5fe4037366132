package metacache

import "schematree/dialects/catalog"

// Rank counts the database's objects that sort before ref, which need not be
// listed. With Window it reaches into a large group without decoding the rest.
func (d *Database) Rank(ref catalog.Ref) (int, error) {
	return d.objects.Rank(ref)
}

// Window returns the objects whose ranks are at least from and below to.
func (d *Database) Window(from, to int) ([]*catalog.Object, error) {
	return d.objects.Window(from, to)
}
