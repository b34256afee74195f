package receipt

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"strconv"
	"strings"

	"github.com/surecall/surecall/structured/llm"
)

// glyphs is a font of 5 by 7 dots. Each digit, in base 32, is one row.
var glyphs = map[rune]string{
	'A': "ehhvhhh", 'B': "uhhuhhu", 'C': "ehggghe", 'D': "uhhhhhu", 'E': "vgguggv", 'F': "vgguggg", 'G': "ehgnhhe",
	'H': "hhhvhhh", 'I': "e44444e", 'J': "72222ic", 'K': "hikokih", 'L': "ggggggv", 'M': "hrllhhh", 'N': "hppljjh",
	'O': "ehhhhhe", 'P': "uhhuggg", 'Q': "ehhhlid", 'R': "uhhukih", 'S': "fgge11u", 'T': "v444444", 'U': "hhhhhhe",
	'V': "hhhhaa4", 'W': "hhhllrh", 'X': "hha4ahh", 'Y': "hha4444", 'Z': "v1248gv",
	'0': "ehjlphe", '1': "4c4444e", '2': "eh1248v", '3': "u11e11u", '4': "26aiv22",
	'5': "vgu11he", '6': "egguhhe", '7': "v124444", '8': "ehhehhe", '9': "ehhf11e",
	' ': "0000000", '.': "00000cc", ',': "0000c48", ':': "0cc0cc0", '-': "000v000", '/': "11248gg", '\'': "4480000",
	'$': "4fke5u4", '€': "78u8u87", '£': "698u88v", '%': "pp248jj", '!': "4444404", '?': "eh12404",
}

const (
	dot        = 2 // pixels
	cellWidth  = 6 // dots
	cellHeight = 10
	margin     = 8
)

// Draw prints text in capitals as a small PNG, as a till would.
func Draw(text string) llm.Media {
	lines := strings.Split(strings.ToUpper(text), "\n")
	columns := 0
	for _, line := range lines {
		columns = max(columns, len([]rune(line)))
	}
	size := image.Pt(columns*cellWidth+2*margin, len(lines)*cellHeight+2*margin).Mul(dot)
	paper := image.NewPaletted(image.Rectangle{Max: size}, color.Palette{color.White, color.Black})
	for row, line := range lines {
		for column, r := range []rune(line) {
			drawGlyph(paper, r, image.Pt(margin+column*cellWidth, margin+row*cellHeight).Mul(dot))
		}
	}
	var file bytes.Buffer
	_ = png.Encode(&file, paper) // fails only for an empty image
	return llm.Media{Data: file.Bytes(), Type: "image/png"}
}

func drawGlyph(paper *image.Paletted, r rune, at image.Point) {
	rows, ok := glyphs[r]
	if !ok {
		rows = glyphs['?']
	}
	bits, _ := strconv.ParseUint(rows, 32, 64)
	for y := range 7 * dot {
		for x := range 5 * dot {
			paper.SetColorIndex(at.X+x, at.Y+y, uint8(bits>>(34-y/dot*5-x/dot)&1))
		}
	}
}
