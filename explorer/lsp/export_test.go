package lsp

// Codec lets a test's client handle messages in order, as the server does.
type Codec = codec
