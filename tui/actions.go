package tui

import (
	"math"

	tea "charm.land/bubbletea/v2"

	"schematree/tui/detail"
)

// action is one thing that a key can do. The help, the hints and the key
// reference in docs/usage.md are all made from the table below.
type action struct {
	// name is the action's key under [keys] in the config.
	name    string
	keys    []string
	help    string
	context keyContext
	run     func(*model) tea.Cmd
}

// keyContext says where an action works. Each includes those before it.
type keyContext uint8

const (
	inPanes keyContext = iota
	overOverlays
	// whileTyping holds for those of its keys that type nothing.
	whileTyping
)

// topic is a heading of the help.
type topic struct {
	title   string
	actions []action
}

// The actions that other code refers to.
const (
	downAction       = "down"
	leftAction       = "left"
	rightAction      = "right"
	sortAction       = "sort"
	filterAction     = "filter"
	joinAction       = "join_path"
	compareAction    = "compare"
	nextChangeAction = "next_change"
	pinAction        = "pin"
	zoomAction       = "zoom"
	openAction       = "open"
	backAction       = "back"
	paneAction       = "switch_pane"
	nextTabAction    = "next_tab"
	searchAction     = "search"
	previewAction    = "preview"
	pickerAction     = "connections"
	closeAction      = "close_connection"
	copyAction       = "copy_name"
	rereadAction     = "refresh"
	checkAction      = "check"
	usesAction       = "uses"
	lintAction       = "lint"
	historyAction    = "history"
	cancelAction     = "cancel"
	helpAction       = "help"
	suspendAction    = "suspend"
	copyDDLAction    = "copy_ddl"
	quitAction       = "quit"
)

// interruptKey always quits, whatever the config says and however busy the screen is.
const interruptKey = "ctrl+c"

// farthest is a move past either end of any list.
const farthest = math.MaxInt32

// topics begins with the keys that nobody would guess, as a small screen shows only the first few.
func topics() []topic {
	keys := func(keys ...string) []string { return keys }
	return []topic{
		{"Find", []action{
			{searchAction, keys("/"), "Search everything", inPanes, (*model).openSearch},
			{pinAction, keys("m"), "Pin for the empty search box", inPanes, (*model).togglePin},
			{sortAction, keys("s"), "List the biggest tables; sort", inPanes, (*model).sort},
			{filterAction, keys("f"), "Filter tables or rows", inPanes, (*model).filter},
			{joinAction, keys("J"), "Join path to another table", inPanes, (*model).openJoin},
			{usesAction, keys("u"), "What uses this", inPanes, (*model).openUses},
			{lintAction, keys("L"), "Lint: missing indexes and keys", inPanes, (*model).openLint},
			{pickerAction, keys("c"), "Connections and profiles", inPanes, (*model).openPicker},
			{closeAction, keys("x"), "Close this connection", inPanes, (*model).closeConnection},
			{copyAction, keys("y"), "Copy the name, value or join", overOverlays, (*model).copyName},
			{copyDDLAction, keys("Y"), "Copy the DDL or the SELECT", inPanes, (*model).copyDDL},
		}},
		{"Look", []action{
			{paneAction, keys("tab", "shift+tab"), "Switch pane", whileTyping, (*model).switchPane},
			{zoomAction, keys("z"), "Zoom the pane", inPanes, (*model).zoom},
			{"previous_tab", keys("["), "Previous tab", inPanes, cycleTab(-1)},
			{nextTabAction, keys("]"), "Next tab", inPanes, cycleTab(+1)},
			{"columns", keys("1"), "Columns, keys and access", inPanes, showTab(detail.Columns)},
			{"indexes", keys("2"), "Indexes", inPanes, showTab(detail.Indexes)},
			{"relations", keys("3"), "Relations", inPanes, showTab(detail.Relations)},
			{"ddl", keys("4"), "DDL", inPanes, showTab(detail.DDL)},
			{previewAction, keys("p", "5"), "Rows", inPanes, (*model).startWalk},
			{"record", keys("o"), "Open the row as a record", inPanes, (*model).openRecord},
		}},
		{"Changes", []action{
			{nextChangeAction, keys("n"), "Next change", overOverlays, stepChange(+1)},
			{"previous_change", keys("N"), "Previous change", overOverlays, stepChange(-1)},
			{historyAction, keys("H"), "History of the schema", inPanes, (*model).openHistory},
			{compareAction, keys("D"), "Compare two connections", inPanes, (*model).openCompare},
			{rereadAction, keys("r"), "Read this node again", inPanes, (*model).reread},
			{checkAction, keys("R"), "Check for changes", inPanes, (*model).check},
			{"rebuild", keys("ctrl+r"), "Rebuild from empty", inPanes, (*model).rebuild},
		}},
		{"Move", []action{
			{"up", keys("up", "k"), "Up", whileTyping, moveBy(-1)},
			{downAction, keys("down", "j"), "Down", whileTyping, moveBy(+1)},
			{leftAction, keys("left", "h"), "Fold, or go to the parent", overOverlays, (*model).left},
			{rightAction, keys("right", "l"), "Unfold, or go inside", overOverlays, (*model).right},
			{"page_up", keys("pgup", "ctrl+b"), "Up a page", whileTyping, moveByHalfPages(-2)},
			{"page_down", keys("pgdown", "ctrl+f"), "Down a page", whileTyping, moveByHalfPages(+2)},
			{"half_page_up", keys("ctrl+u"), "Up half a page", overOverlays, moveByHalfPages(-1)},
			{"half_page_down", keys("ctrl+d"), "Down half a page", overOverlays, moveByHalfPages(+1)},
			{"top", keys("g", "home"), "To the top", overOverlays, moveBy(-farthest)},
			{"bottom", keys("G", "end"), "To the bottom", overOverlays, moveBy(+farthest)},
			{openAction, keys("enter"), "Unfold, or follow a reference", whileTyping, (*model).open},
			{"fold_all", keys("Z"), "Fold all tables, then schemas", inPanes, (*model).foldAll},
			{backAction, keys("backspace", "ctrl+o"), "Go back", inPanes, (*model).back},
		}},
		{"General", []action{
			{cancelAction, keys("esc"), "Cancel, close or dismiss", whileTyping, (*model).cancel},
			{helpAction, keys("?"), "Help", overOverlays, (*model).toggleHelp},
			{suspendAction, keys("ctrl+z"), "Suspend", whileTyping, func(*model) tea.Cmd { return tea.Suspend }},
			{quitAction, keys("q"), "Quit", overOverlays, func(*model) tea.Cmd { return tea.Quit }},
		}},
	}
}

// ActionNames lists what the config's [keys] table may name.
func ActionNames() []string {
	var names []string
	for _, topic := range topics() {
		for _, action := range topic.actions {
			names = append(names, action.name)
		}
	}
	return names
}
