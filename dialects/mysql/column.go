package mysql

import (
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

const onUpdate = "on update "

var (
	binaryTypes  = catalog.NewWords("binary varbinary tinyblob blob mediumblob longblob vector")
	numericTypes = catalog.NewWords("tinyint smallint mediumint int bigint decimal float double bit year")
	spatialTypes = catalog.NewWords(
		"geometry point linestring polygon multipoint multilinestring multipolygon geometrycollection geomcollection")
)

// baseType is a type without its length, values or attributes.
func baseType(dataType string) string {
	if end := strings.IndexAny(dataType, "( "); end >= 0 {
		return dataType[:end]
	}
	return dataType
}

// describe also reports whether the row holds the default as it really is.
func (row columnRow) describe(mariaDB bool, tableCollation string) (column catalog.Column, exactDefault bool) {
	column = catalog.Column{Name: row.name, Type: row.dataType, Nullable: row.nullable, Comment: row.comment, Generated: row.generated.String}
	if row.collation.String != tableCollation {
		column.Collation = row.collation.String
	}
	var extras []string
	var isExpression bool
	for word := range strings.FieldsSeq(row.extra.String) {
		word = strings.TrimSuffix(word, ",")
		switch word {
		case "auto_increment":
			column.Identity = catalog.AutoIncrement
		case "STORED":
			column.Stored = true
		case "DEFAULT_GENERATED":
			isExpression = true
		case "VIRTUAL", "GENERATED":
		default:
			extras = append(extras, word)
		}
	}
	column.Extra = strings.Join(extras, " ")

	// MariaDB gives a default as SQL, and MySQL as the bare value.
	value, base := row.defaultValue.String, baseType(row.dataType)
	switch {
	case !row.defaultValue.Valid, mariaDB && value == "NULL":
		return column, true
	case !mariaDB && (base == "timestamp" || base == "datetime") && strings.HasPrefix(value, "CURRENT_TIMESTAMP"):
		column.Default = value
	case !mariaDB && base == "timestamp" && !isExpression:
		column.Default = literal(value) // It is in the time zone of whoever set it.
		return column, false
	case isExpression:
		column.Default = "(" + unescape(value) + ")"
		return column, false
	case mariaDB, numericTypes.Has(base), binaryTypes.Has(base) && len(value) > len("0x"):
		column.Default = value
	default:
		column.Default = literal(value)
	}
	// Bytes are lost, and characters past the Basic Multilingual Plane become question marks.
	return column, !binaryTypes.Has(base) && !strings.Contains(value, "?")
}

// isIrregular reports whether a column's definition may say more than its row.
func isIrregular(column catalog.Column) bool {
	words := strings.Fields(strings.TrimPrefix(column.Extra, onUpdate))
	return column.Generated != "" || spatialTypes.Has(baseType(column.Type)) ||
		slices.ContainsFunc(words, func(word string) bool { return !strings.HasPrefix(catalog.Lower(word), "current_timestamp") })
}
