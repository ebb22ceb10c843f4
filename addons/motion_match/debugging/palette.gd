@tool
extends RefCounted
## The debugger's colours.

const WANTED := Color(0.1, 0.72, 1.0)
const MATCHED := Color(1.0, 0.6, 0.12)
const CONTACT := Color(1.0, 0.92, 0.35)
const LOCK := Color(0.2, 0.88, 0.45)
const REFUSED := Color(0.96, 0.42, 0.4)
const BIAS := Color(0.6, 0.6, 0.6)
const LINES := {
	"wanted path": WANTED,
	"matched path": MATCHED,
	"contact": CONTACT,
	"lock": LOCK,
	"pull": REFUSED
}
const SERIES: Array[Color] = [
	Color("8f7ee6"),
	Color("c3b6fa"),
	Color("e667a8"),
	Color("f7b1d2"),
	Color("f0cd5a"),
	Color("2fb2f0"),
	Color("58d6b8"),
	Color("f08c4a"),
	Color("a4cf5c"),
]


static func of_channel(index: int) -> Color:
	return SERIES[index % SERIES.size()]


static func of_clip(clip: String) -> Color:
	return Color.from_ok_hsl(fposmod(clip.hash() * 0.618034, 1.0), 0.55, 0.6)


## A little darker or lighter than the text around it, whichever the theme is.
static func faint(control: Control, alpha := 0.6) -> Color:
	return Color(control.get_theme_color("font_color", "Label"), alpha)
