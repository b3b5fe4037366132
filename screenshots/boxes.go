package main

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"strings"
)

// paintBoxGlyph draws the lines of boxes from edge to edge of the cell, as
// terminals do: a font's own would leave gaps. It reports whether glyph is one.
func paintBoxGlyph(picture *image.RGBA, area image.Rectangle, glyph string, colour color.Color) bool {
	among := func(glyphs string) bool { return glyph != "" && strings.Contains(glyphs, glyph) }
	up, down := among("│┃├┤┴┼╰╯"), among("│┃├┤┬┼╭╮")
	left, right := among("─┤┬┴┼╮╯"), among("─├┬┴┼╭╰")
	centre, half := area.Min.Add(area.Size().Div(2)), stroke/2
	if glyph == "┃" {
		half *= 3
	}
	if among("╭╮╰╯") {
		paintCorner(picture, area, sign(right), sign(down), colour)
		return true
	}
	joint := image.Rectangle{centre, centre}.Inset(-half)
	for arm, isDrawn := range map[image.Rectangle]bool{
		image.Rect(joint.Min.X, area.Min.Y, joint.Max.X, joint.Max.Y): up,
		image.Rect(joint.Min.X, joint.Min.Y, joint.Max.X, area.Max.Y): down,
		image.Rect(area.Min.X, joint.Min.Y, joint.Max.X, joint.Max.Y): left,
		image.Rect(joint.Min.X, joint.Min.Y, area.Max.X, joint.Max.Y): right,
	} {
		if isDrawn {
			fill(picture, arm, colour)
		}
	}
	return up || down || left || right
}

func sign(positive bool) float64 {
	if positive {
		return 1
	}
	return -1
}

// paintCorner draws a rounded corner whose arms leave in the given directions.
func paintCorner(picture *image.RGBA, area image.Rectangle, dx, dy float64, colour color.Color) {
	const radius = cellWidth / 2
	mask := image.NewAlpha(image.Rectangle{Max: area.Size()})
	for y := range cellHeight {
		for x := range cellWidth {
			// These are distances back from the arc's centre, and zero along the straight arms.
			u := max(radius-dx*(float64(x)+0.5-cellWidth/2), 0)
			v := max(radius-dy*(float64(y)+0.5-cellHeight/2), 0)
			cover := stroke/2 + 0.5 - math.Abs(math.Hypot(u, v)-radius)
			mask.SetAlpha(x, y, color.Alpha{uint8(255 * min(max(cover, 0), 1))})
		}
	}
	draw.DrawMask(picture, area, image.NewUniform(colour), image.Point{}, mask, image.Point{}, draw.Over)
}
