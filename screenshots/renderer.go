package main

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"os"
	"os/exec"

	uv "github.com/charmbracelet/ultraviolet"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// Sizes are in pixels, at twice the density of an ordinary screen.
const (
	fontSize              = 26.5
	cellWidth, cellHeight = 16, 34
	baseline              = 26
	padding               = 24
	stroke                = 2
)

// renderer turns a terminal's cells into a picture.
type renderer struct {
	regular, bold          font.Face
	foreground, background color.Color
}

func newRenderer() (*renderer, error) {
	regular, err := findFace("DejaVu Sans Mono")
	if err != nil {
		return nil, err
	}
	bold, err := findFace("DejaVu Sans Mono:bold")
	return &renderer{regular, bold, color.RGBA{0xd5, 0xda, 0xe8, 0xff}, color.RGBA{0x16, 0x18, 0x21, 0xff}}, err
}

func findFace(pattern string) (font.Face, error) {
	path, err := exec.Command("fc-match", "--format=%{file}", pattern).Output()
	if err != nil {
		return nil, fmt.Errorf("cannot find the font %q: %w; install fontconfig and fonts-dejavu-core", pattern, err)
	}
	data, err := os.ReadFile(string(path))
	if err != nil {
		return nil, err
	}
	parsed, err := opentype.Parse(data)
	if err != nil {
		return nil, err
	}
	return opentype.NewFace(parsed, &opentype.FaceOptions{Size: fontSize, DPI: 72})
}

func (r *renderer) picture(cells [][]uv.Cell) image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, len(cells[0])*cellWidth+2*padding, len(cells)*cellHeight+2*padding))
	fill(picture, picture.Bounds(), r.background)
	each := func(paint func(*image.RGBA, image.Rectangle, uv.Cell)) {
		for y, row := range cells {
			for x, cell := range row {
				paint(picture, image.Rect(0, 0, cell.Width*cellWidth, cellHeight).Add(image.Pt(padding+x*cellWidth, padding+y*cellHeight)), cell)
			}
		}
	}
	// Backgrounds go first, because a glyph may lean into the next cell.
	each(paintBackground)
	each(r.paintGlyph)
	return picture
}

func paintBackground(picture *image.RGBA, area image.Rectangle, cell uv.Cell) {
	if cell.Style.Bg != nil {
		fill(picture, area, cell.Style.Bg)
	}
}

func (r *renderer) paintGlyph(picture *image.RGBA, area image.Rectangle, cell uv.Cell) {
	colour, face := r.foreground, r.regular
	if cell.Style.Fg != nil {
		colour = cell.Style.Fg
	}
	if cell.Style.Attrs&uv.AttrBold != 0 {
		face = r.bold
	}
	if cell.Style.Underline != uv.UnderlineNone {
		fill(picture, image.Rect(area.Min.X, area.Max.Y-2*stroke, area.Max.X, area.Max.Y-stroke), colour)
	}
	if !paintBoxGlyph(picture, area, cell.Content, colour) {
		drawer := font.Drawer{Dst: picture, Src: image.NewUniform(colour), Face: face, Dot: fixed.P(area.Min.X, area.Min.Y+baseline)}
		drawer.DrawString(cell.Content)
	}
}

func fill(picture *image.RGBA, area image.Rectangle, colour color.Color) {
	draw.Draw(picture, area, image.NewUniform(colour), image.Point{}, draw.Src)
}
