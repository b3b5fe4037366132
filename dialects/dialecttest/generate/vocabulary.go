package generate

import "strings"

var nouns = strings.Fields(`account address agent alert allocation answer approval article asset audit balance batch
	benefit booking branch brand budget bundle campaign carrier cart category channel charge claim client contact contract
	coupon course credit currency customer delivery department deposit device discount dispute document driver employee
	entry estimate event expense export feature fee fleet forecast gateway holiday import incident inspection invoice
	issue item job journal lead lease ledger licence loan location machine member merchant message meter offer order
	package parcel partner patient payment payout permit plan policy price product project purchase quota quote rate
	receipt refund region report request review route salary schedule sensor session shift shipment store subscription
	supplier survey task team tenant ticket transfer trip user vehicle vendor visit voucher wallet warehouse`)

var tableEndings = []string{"s", "_history", "_links", "_log", "_lines", "_rules", "_totals", "_archive"}

// departments all sort after "public".
var departments = strings.Fields("research risk sales shipping staging stock support tax tenant treasury web")

var tableComments = []string{
	"One row per %s and %s.", "Each %s, as last reconciled with its %s.", "Written nightly from the %s feed; read by %s reports.",
	"Kept for seven years after the %s closes. See also the %s tables.",
}

var columnComments = []string{
	"Copied from the %s when it is confirmed.", "Null until the %s is approved.", "As shown on the %s.", "Deprecated: use the %s instead.",
}

// kind is a type, as each engine spells it, and a default that suits it.
type kind struct {
	types  [engines]string
	preset string
}

var (
	bigint  = kind{[engines]string{"bigint", "INTEGER", "BIGINT", "bigint"}, "0"}
	integer = kind{[engines]string{"integer", "INTEGER", "INTEGER", "int"}, "1"}
	money   = kind{[engines]string{"numeric(12,2)", "NUMERIC(12,2)", "DECIMAL(12,2)", "decimal(12,2)"}, "0"}
	measure = kind{[engines]string{"double precision", "REAL", "DOUBLE", "double"}, "1.5"}
	flag    = kind{[engines]string{"boolean", "BOOLEAN", "BOOLEAN", "boolean"}, "false"}
	label   = kind{[engines]string{"varchar(40)", "VARCHAR(40)", "VARCHAR", "varchar(40)"}, "'new'"}
	line    = kind{[engines]string{"varchar(255)", "VARCHAR(255)", "VARCHAR", "varchar(255)"}, "''"}
	prose   = kind{[engines]string{"text", "TEXT", "VARCHAR", "text"}, "('')"}
	moment  = kind{[engines]string{"timestamptz", "DATETIME", "TIMESTAMPTZ", "datetime"}, "CURRENT_TIMESTAMP"}
	day     = kind{[engines]string{"date", "DATE", "DATE", "date"}, "'2000-01-01'"}
	token   = kind{[engines]string{"uuid", "BLOB", "UUID", "char(36)"}, "'00000000-0000-0000-0000-000000000000'"}
	nested  = kind{[engines]string{"jsonb", "TEXT", "VARCHAR[]", "json"}, "('[]')"}
)

type attribute struct {
	name string
	kind kind
}

var attributes = func() (all []attribute) {
	for _, group := range []attribute{
		{"size_bytes sequence_no created_by updated_by owner_ref duration_ms", bigint},
		{"quantity priority version attempts sort_order score fiscal_year item_count retries", integer},
		{"amount total subtotal tax_amount unit_price cost net_value gross_value margin", money},
		{"weight latitude longitude ratio distance temperature", measure},
		{"is_active is_default is_deleted is_verified is_taxable is_locked needs_review", flag},
		{"status state kind source locale country postcode phone sku reference currency_iso time_zone", label},
		{"name title email url city street first_name last_name display_name file_path", line},
		{"description notes reason summary body last_error", prose},
		{"updated_at deleted_at started_at finished_at expires_at approved_at sent_at synced_at", moment},
		{"due_on valid_from valid_to born_on posted_on", day},
		{"external_key trace_key public_key", token},
		{"metadata settings payload tags", nested},
	} {
		for name := range strings.FieldsSeq(group.name) {
			all = append(all, attribute{name, group.kind})
		}
	}
	return all
}()
