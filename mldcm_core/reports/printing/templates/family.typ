// One page a student. Every part has a set height, so that nothing can run on to a second page.

#import "common.typ": *

#let gap = 3.5mm
#let verdict-height = 22mm
#let missing-height = 6mm
#let key-height = 32mm
#let most-cards = 12
#let most-rows = 30

#let dot(mastered, radius) = if mastered {
  circle(radius: radius, fill: blue)
} else {
  circle(radius: radius, fill: white, stroke: radius * 0.45 + orange)
}
#let cut-stroke = (paint: grey, thickness: 0.5pt, dash: "dashed")
#let words(mastered) = mark(mastered) + if mastered { " Mastered" } else { " Still learning" }

#let label(skill, size) = {
  let ending = if skill.teacher { " " + pencil } else if skill.close { " ?" }
  chip(words(skill.mastered) + ending, skill.mastered, close: skill.close, size: size)
}

#let plot(chart, width, height, radius) = {
  trend(chart.curve, width, height, grey)
  place(top + left, dy: (1 - chart.cut) * height, line(length: width, stroke: cut-stroke))
  for (x, y, mastered, _) in chart.dots {
    place(top + left, dx: x * width - radius, dy: (1 - y) * height - radius, dot(mastered, radius))
  }
}

// The plot with its axes, and under it each score that has room, from the latest back.
#let full-chart(chart, width, height) = {
  let size = if height > 35mm { 8pt } else { 7pt }
  set text(size: size, fill: quiet)
  let (left-edge, top-edge) = (size * 5.4, 1.5mm)
  let (wide, tall) = (width - left-edge - 2.5mm, height - top-edge - size * 3)
  let scores = tall + size * 0.8
  place(top + left, dy: top-edge - size / 2)[Likely]
  place(top + left, dy: top-edge + tall - size * 0.7)[Unlikely]
  place(top + left, dy: top-edge + scores)[Score]
  place(top + left, dx: left-edge, dy: top-edge, block(width: wide, height: tall, {
    for side in (top, bottom) { place(side, line(length: wide, stroke: 0.4pt + rule)) }
    plot(chart, wide, tall, size * 0.37)
    let free = 2 * wide
    for (x, _, _, score) in chart.dots.rev() {
      if x * wide < free {
        place(top + center, dx: (x - 0.5) * wide, dy: scores, text(fill: ink, score))
        free = x * wide - (score.len() + 1) * size * 0.55
      }
    }
    let dates = scores + size * 1.3
    if chart.first == chart.last {
      place(top + center, dy: dates, chart.last)
    } else {
      place(top + left, dx: -2.2mm, dy: dates, chart.first)
      place(top + right, dx: 2.2mm, dy: dates, chart.last)
    }
  }))
}

#let card(skill, width, height, narrow) = block(
  width: width, height: height, inset: 3mm, radius: 4pt, stroke: 0.6pt + rule,
  {
    let (width, height) = (width - 6mm, height - 6mm)
    let sizes = if narrow { ((10pt, 1), (9pt, 1), (7.5pt, 2)) } else { ((11.5pt, 1), (10pt, 1), (8pt, 2)) }
    place(top + left, dy: -1mm, block(height: 6.5mm, align(horizon, fitted(skill.name, width, ..sizes, weight: "bold"))))
    place(top + left, dy: 6mm, block(height: 5mm, width: 100%, {
      place(horizon + left, label(skill, if narrow { 7.5pt } else { 8.5pt }))
      let note = if skill.teacher { if narrow [By the teacher] else [Teacher's judgement] } else if narrow { skill.score } else { "Latest quiz: " + skill.score }
      let partly = skill.partly > 0 and not skill.teacher
      if partly { note = align(right)[#note \ and #skill.partly partly right] }
      let size = (if narrow { 7pt } else { 8.5pt }) - if partly { 0.5pt } else { 0pt }
      place(horizon + right, text(size: size, fill: quiet, note))
    }))
    place(top + left, dy: 13mm, block(width: width, height: height - 13mm, {
      if skill.chart == none { align(center + horizon, small[No quiz on this skill yet]) } else { full-chart(skill.chart, width, height - 12mm) }
    }))
  },
)

#let cards(skills, width, height) = {
  let columns = if skills.len() <= 3 { 1 } else if skills.len() <= 8 { 2 } else { 3 }
  let rows = calc.ceil(skills.len() / columns)
  let each(room, count) = (room - (count - 1) * gap) / count
  let (width, height) = (each(width, columns), calc.min(each(height, rows), 90mm))
  grid(columns: columns, gutter: gap, ..skills.map(skill => card(skill, width, height, columns > 2)))
}

#let rows(skills, width, height) = {
  let two = skills.len() > most-rows
  let count = if two { calc.ceil(skills.len() / 2) } else { skills.len() }
  let width = if two { (width - 5mm) / 2 } else { width }
  let tall = calc.min((height - 5mm) / count, 12mm)
  let (label-width, score-width, chart-width) = if two { (24mm, 0mm, 16mm) } else { (30mm, 40mm, 38mm) }
  if not two and skills.any(skill => skill.partly > 0) { score-width += 22mm }
  let name-width = width - label-width - score-width - chart-width
  let size = if two { 7.5pt } else { 9.5pt }
  let two-lines = calc.min(size * 0.9, (tall - 1pt) / (2 + leading))
  let row(name, label, score, chart, height) = block(width: width, height: height, spacing: 0pt, {
    place(horizon + left, block(width: name-width - 2mm, name))
    place(horizon + left, dx: name-width, label)
    if not two { place(horizon + left, dx: name-width + label-width, small(score)) }
    place(horizon + right, chart)
    place(bottom, line(length: width, stroke: 0.4pt + rule))
  })
  let column(skills) = {
    row(small[Skill], small[Now], [Latest quiz], box(width: chart-width, align(left, small[Over time])), 5mm)
    for skill in skills {
      let (wide, high) = (chart-width - 2mm, tall - 2.2mm)
      row(
        fitted(skill.name, name-width - 2mm, (size, 1), (two-lines, 2)),
        label(skill, if two { 6.5pt } else { 8pt }),
        if skill.teacher [Teacher's judgement] else [#skill.score#if skill.partly > 0 [ and #skill.partly partly right], #skill.chart.last],
        if skill.chart != none { pad(x: 1mm, block(width: wide, height: high, plot(skill.chart, wide, high, if two { 1.3pt } else { 1.7pt }))) },
        tall,
      )
    }
  }
  grid(columns: if two { 2 } else { 1 }, gutter: 5mm, ..skills.chunks(count).map(column))
}

#let verdict(skills, width) = {
  let (done, learning) = (true, false).map(mastered => skills.filter(skill => skill.mastered == mastered))
  place(top + left, dy: 4.5mm, text(size: 13pt, weight: "bold", {
    if skills == () [No results yet] else if done == () [Working on #counted(skills.len(), "skill")] else [Mastered #done.len() of #counted(skills.len(), "skill") so far]
  }))
  if done != () {
    place(top + right, dy: 5.3mm, box(width: 55mm, height: 3mm, radius: 1.5mm, clip: true, fill: rule, {
      place(rect(width: done.len() / skills.len() * 100%, height: 100%, fill: blue))
    }))
  }
  place(top + left, dy: 11mm, block(width: width, {
    if skills == () [There are no quiz answers to report on.] else if learning == () [Well done. Every skill assessed so far has been mastered.] else {
      listed("Still to work on: ", learning.map(skill => skill.name), width - 2mm, 2, 9.5pt) + "."
    }
  }))
}

#let key(skills) = block(width: 100%, height: key-height, fill: wash, radius: 4pt, inset: 3mm, {
  set text(size: 8pt)
  set par(spacing: 0.45em)
  set align(top)
  let sample(body) = box(width: 14pt, height: 6pt, align(center + horizon, body)) + h(3pt)
  let band = box(width: 14pt, height: 6pt, fill: grey.lighten(80%), line(length: 14pt, stroke: 1.1pt + grey))
  grid(
    columns: (1fr, 72mm), column-gutter: 5mm,
    [
      *What the labels mean*

      *#words(true):* the quizzes so far suggest that your child can do this.

      *#words(false):* more practice will help.

      *?* A close call, which a few more questions could change.
      #if skills.any(skill => skill.teacher) [\ #pencil The teacher's judgement, given in place of the quizzes' label.]

      Labels are estimates, not grades. They weigh every quiz and how hard its questions were, so they can differ from one score.
    ],
    [
      *How to read a chart*

      Higher means more likely to have mastered the skill.

      #sample(stack(dir: ltr, spacing: 3pt, dot(true, 2.4pt), dot(false, 2.4pt))) A quiz: mastered, or still learning

      #sample(band) The trend over time, with its likely range

      #sample(line(length: 14pt, stroke: cut-stroke)) The level that counts as mastered

      #if skills.len() <= most-rows [#sample[3/4] 3 of 4 right. Others may be partly right]
    ],
  )
})

#let report(student) = {
  let (skills, width) = (student.skills, page-width())
  let missing = skills != () and student.missing != ()
  let start = masthead-height + verdict-height
  let room = page.height - 2 * margin.y - start - key-height - gap - if missing { missing-height } else { 0mm }
  masthead("Progress report", student.name, class-words(student.class), up-to(student.latest))
  place(top + left, dy: masthead-height, block(width: width, height: verdict-height, verdict(skills, width)))
  if skills != () {
    place(top + left, dy: start, (if skills.len() <= most-cards { cards } else { rows })(skills, width, room))
    place(bottom, key(skills))
  }
  if missing {
    place(bottom, dy: -key-height - gap, text(fill: quiet, listed("Not assessed yet: ", student.missing, width, 1, 8.5pt)))
  }
}

#show: document-style.with("Progress report")
#set page(header: warning, header-ascent: 3mm)
#context data.students.map(report).join(pagebreak())
