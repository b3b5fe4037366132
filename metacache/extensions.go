package metacache

import (
	"schematree/dialects/catalog"
	"schematree/metacache/pages"
)

// IsMember reports whether an object shows under its extension. One that is nested goes with its parent.
func IsMember(object *catalog.Object) bool {
	return object.Extension != "" && !IsNested(object)
}

// Members returns, in order, the objects that belong to an extension, in any schema or none.
func (s *Snapshot) Members(extension catalog.Ref) ([]*catalog.Object, error) {
	d := s.Database(extension.Database)
	if d == nil || extension.Kind != catalog.Extension {
		return nil, nil
	}
	return d.objects.Mentioning(extensionTag(extension.Name), func(o *catalog.Object) bool { return o.Extension == extension.Name })
}

func extensionTag(name string) pages.Tag {
	return pages.TagOf(string(catalog.Extension), name)
}
