// What the three documents share. Users' text arrives as strings, which Typst never reads as markup.

#let data = json(bytes(sys.inputs.data))

// The dashboard's hues. No meaning rests on colour alone, since schools print in black and white.
#let ink = rgb("#1b2430")
#let quiet = rgb("#566070")
#let grey = rgb("#808894")
#let rule = rgb("#d5dbe3")
#let wash = rgb("#f3f5f8")
#let blue = rgb("#2470d4")
#let orange = rgb("#c76607")
#let tone(mastered) = if mastered { blue } else { orange }
#let tint(mastered) = if mastered { rgb("#dbe9fb") } else { rgb("#fcead8") }
#let mark(mastered) = if mastered { "✓" + sym.space.hair } else { text(stroke: 0.25pt + ink, "○") }
#let pencil = text(size: 1.15em, top-edge: 0.7em, bottom-edge: 0em, fill: ink, "✎")

// Wide enough that a page set for A4 loses nothing on Letter, and the other way round.
#let margin = (x: 16mm, y: 17mm)
#let leading = 0.25

#let document-style(title, body) = {
  set document(title: title, date: none)
  set page(paper: sys.inputs.paper, margin: margin)
  // Lines are equally tall in every script, so that the room they need can be worked out.
  set text(
    font: ("Noto Sans", "Noto Sans Symbols2", "Noto Sans Math", "Noto Sans Arabic", "Noto Sans CJK SC"),
    size: 9.5pt, fill: ink, top-edge: 0.85em, bottom-edge: -0.15em,
  )
  set par(leading: leading * 1em, spacing: 0.7em)
  show heading: it => it.body
  body
}

#let page-width() = page.width - 2 * margin.x
#let lines-height(lines, size) = (lines + (lines - 1) * leading) * size
#let small(body) = text(size: 8pt, fill: quiet, body)
#let counted(number, noun) = str(number) + " " + noun + if number != 1 { "s" }
#let dotted(..parts) = parts.pos().filter(part => part not in (none, "")).join("  ·  ")

// Text that keeps its own direction, and leaves that of its neighbours alone.
#let own(words) = if words not in (none, "") { "\u{2068}" + words + "\u{2069}" }

// The largest number up to `most` that passes, or else 0. All below one that passes pass too.
#let largest(most, passes) = {
  if passes(most) { return most }
  let (low, high) = (0, most)
  while high - low > 1 {
    let middle = calc.quo(low + high, 2)
    if passes(middle) { low = middle } else { high = middle }
  }
  low
}

#let fits(words, width, lines, size, weight) = {
  let styled(part) = text(size: size, weight: weight, part)
  measure(styled(words)).width <= width or (
    lines > 1
      and measure(styled(words), width: width).height < lines-height(lines + 0.5, size)
      and words.split(regex("[\\s\\p{Han}]")).all(word => measure(styled(word)).width <= width)
  )
}

// Users' text at the first `(size, lines)` that holds it, or else cut short at the last.
#let fitted(words, width, ..choices, weight: "regular") = {
  let choices = choices.pos()
  let holds(part, (size, lines)) = fits(own(part), width, lines, size, weight)
  if words == "" { return }
  let choice = choices.find(choice => holds(words, choice))
  if choice == none {
    choice = choices.last()
    let letters = words.clusters()
    let start(count) = letters.slice(0, count).sum(default: "").trim() + "…"
    words = start(largest(letters.len(), count => holds(start(count), choice)))
  }
  text(size: choice.first(), weight: weight, own(words))
}

// Such as "a, b and c", or "a, b and 4 more" when that is all that the lines hold.
#let listed(lead, names, width, lines, size) = {
  let first(count) = {
    let rest = names.len() - count
    let more = if count == 0 { counted(rest, "skill") } else { str(rest) + " more" }
    lead + (..names.slice(0, count).map(own), ..if rest > 0 { (more,) }).join(", ", last: " and ")
  }
  let count = largest(names.len(), count => fits(first(count), width, lines, size, "regular"))
  text(size: size, first(count))
}

// Filled when it is firm, and only outlined when it is a close call, as on screen.
#let chip(body, mastered, close: false, size: 8.5pt) = box(
  fill: if close { none } else if mastered == none { wash } else { tint(mastered) },
  stroke: if close { (paint: tone(mastered), thickness: 0.7pt, dash: "densely-dashed") },
  radius: 2.5pt, inset: (x: size * 0.5, y: size * 0.27),
  text(size: size, weight: "bold", body),
)

// From `(x, middle, low, high)` shares. Loops are several times faster here than `map`.
#let trend(points, width, height, colour) = if points.len() > 1 {
  let (path, lows, highs) = ((), (), ())
  for (x, middle, low, high) in points {
    let x = x * width
    let step = if path == () { curve.move } else { curve.line }
    path.push(step((x, (1 - middle) * height)))
    lows.push((x, (1 - low) * height))
    highs.push((x, (1 - high) * height))
  }
  let stroke = (paint: colour, thickness: 1.1pt, cap: "round", join: "round")
  place(top + left, block(width: width, height: height, clip: true, outset: (y: 1pt), {
    place(top + left, polygon(fill: colour.lighten(80%), ..lows, ..highs.rev()))
    place(top + left, curve(stroke: stroke, ..path))
  }))
}

// In the top margin of every page, where it takes no room and cannot be missed.
#let warning = if data.stale or not data.converged {
  let red = rgb("#b42318")
  block(width: 100%, stroke: 0.8pt + red, radius: 2.5pt, inset: (x: 6pt, y: 2.5pt), {
    set text(size: 8.5pt, fill: red)
    if not data.converged [*Provisional:* the calculation did not settle, so results may change. ]
    if data.stale [*Out of date:* these results miss later changes.]
  })
}

#let masthead-height = 23mm
#let masthead(kind, name, ..facts) = block(height: masthead-height, width: 100%, spacing: 0pt, {
  let width = page-width()
  let kicker = text(size: 8.5pt, weight: "bold", fill: blue, tracking: 0.06em, upper(kind))
  place(top + left, kicker)
  if data.title not in (name, ..facts.pos()) {
    place(top + right, text(fill: quiet, fitted(data.title, width * 0.65, (9pt, 1))))
  }
  let sizes = ((22pt, 1), (18pt, 1), (14pt, 1), (11pt, 2))
  place(top + left, dy: 4mm, block(height: 11mm, align(horizon, heading(
    fitted(name, width, ..sizes, weight: "bold"),
  ))))
  let facts = facts.pos().filter(fact => fact not in (none, ""))
  let each = facts.map(fact => fitted(fact, width / calc.max(facts.len(), 2) - 4mm, (9pt, 1)))
  place(bottom + left, dy: -2.6mm, text(fill: quiet, dotted(..each)))
  place(bottom, line(length: 100%, stroke: 1.2pt + blue))
})

// "7A" needs the word before it, and "Period 3" does not.
#let class-words(name) = if name != "" { if name.clusters().len() <= 4 { "Class " + name } else { name } }
#let group-words = if data.at("group", default: none) != none { "Group " + data.group + " only" }
#let up-to(latest) = if data.as_of != none { "As of " + data.as_of } else if latest != none { "Results up to " + latest }

// Pages that name several students.
#let teachers-pages(title, body) = document-style(title, {
  set page(
    header: warning,
    header-ascent: 3mm,
    footer-descent: 3mm,
    footer: small[For the teacher. This page may name several students. #h(1fr) Page #context counter(page).display("1 of 1", both: true)],
  )
  body
})
