// The class summary: skills, the students who need help most, then every label.

#import "common.typ": *

#let most-named-columns = 6
#let most-columns = 24
#let actions = (
  "reteach": ("Reteach", false),
  "small group": ("Small group", none),
  "on track": ("On track", true),
  "not assessed": ("Not assessed", none),
)
#let percent(share) = str(calc.round(share * 100)) + "%"
#let signed(share) = {
  let points = int(calc.round(share * 100))
  (if points > 0 { "+" }) + str(points)
}
#let sentence(words) = upper(words.first()) + words.slice(1)
#let section(title, note: none) = block(above: 5.5mm, below: 2.2mm, sticky: true, {
  text(size: 12pt, weight: "bold", title)
  if note != none { h(1fr) + small(note) }
})
#let ruled = (x, y) => (bottom: 0.4pt + rule)

#let assessed = data.skills.filter(skill => skill.assessed > 0)
#let numbered = assessed.len() > most-named-columns
#let cuts = assessed.map(skill => skill.cut).dedup()

#let skill-row(number, skill) = {
  let growth = skill.growth
  (
    if numbered { small(str(number + 1)) },
    fitted(skill.name, page-width() - if numbered { 131mm } else { 125mm }, (9.5pt, 2), (8pt, 3)),
    box(width: 100%, height: 2.2mm, radius: 1.1mm, clip: true, fill: rule, {
      place(rect(width: skill.mastered / skill.assessed * 100%, height: 100%, fill: blue))
    }),
    {
      text(size: 8.5pt)[#skill.mastered of #skill.assessed]
      if skill.teacher > 0 { small[ #pencil#skill.teacher] }
      if cuts.len() > 1 { linebreak() + small[cut #percent(skill.cut)] }
    },
    chip(..actions.at(skill.action), size: 8pt),
    if growth != none {
      block(width: 19mm, height: 6.5mm, stroke: (left: 0.4pt + rule, bottom: 0.4pt + rule), {
        trend(growth.curve, 19mm, 6.5mm, blue)
      })
    },
    {
      text(size: 8.5pt, sentence(skill.trend))
      if growth != none {
        let (change, low, high) = growth.change.map(signed)
        linebreak() + text(size: 7.5pt, fill: quiet)[#change #if change in ("+1", "−1") [point] else [points] (#low to #high)]
      }
    },
  )
}

#let skills() = {
  section(data.headline)
  table(
    columns: (if numbered { 6mm } else { 0mm }, 1fr, 15mm, 27mm, 24mm, 22mm, 34mm),
    align: horizon, stroke: ruled, inset: (left: 0mm, right: 2mm, y: 1mm),
    table.header(
      none, small[Skill], table.cell(colspan: 2, small[Mastered]), small[Next step],
      table.cell(colspan: 2, small(if data.narrowed [Growth of all classes and groups together] else [Growth])),
    ),
    ..assessed.enumerate().map(pair => skill-row(..pair)).flatten(),
  )
  let missing = data.skills.filter(skill => skill.assessed == 0).map(skill => skill.name)
  if missing != () { par(text(fill: quiet, listed("Not assessed yet: ", missing, page-width(), 3, 8pt))) }
  let (reteach-below, on-track-from) = data.bounds.map(percent)
  par(small[
    Reteach means that under #reteach-below of the students assessed have mastered the skill; from #on-track-from it is on track.
    #if cuts.len() == 1 [A skill counts as mastered from a #percent(cuts.first()) chance.]
    Growth is the change in the share who have mastered a skill, from its first assessment to its last, with its likely (90%) range. It depends on neither the cut nor the teacher's judgement.
    #if assessed.any(skill => skill.teacher > 0) [#pencil counts the labels that are the teacher's own.]
    #data.model
  ])
}

#let needing-help() = if data.help != () {
  section[Who needs help most]
  let width = (page-width() - 8mm) / 2
  grid(columns: (1fr, 1fr), column-gutter: 8mm, stroke: ruled, inset: (y: 1.2mm), ..data.help.map(student => {
    fitted(student.name, width - 36mm, (9.5pt, 1), (8pt, 2))
    h(1fr)
    small[#student.gaps of #counted(student.of, "skill") not yet#if student.teacher [ #pencil]]
  }))
}

#let label-cell((status, close, teacher)) = if status == "not assessed" { text(fill: grey)[–] } else {
  let mastered = status == "mastered"
  table.cell(fill: if not close { tint(mastered) }, mark(mastered) + if teacher { pencil } else if close { "?" })
}

#let label-grid(class, start, skills) = {
  let name-width = if numbered { 42mm } else { 54mm }
  let width = calc.min((page-width() - name-width) / skills.len(), 31mm)
  let title(number, skill) = if numbered { str(start + number + 1) } else { fitted(skill.name, width - 2mm, (8pt, 2), (7pt, 3)) }
  let row((name, labels)) = (
    fitted(name, name-width - 2mm, (8.5pt, 1), (7pt, 2)),
    ..labels.slice(start, count: skills.len()).map(label-cell),
  )
  set text(size: if numbered { 7.5pt } else { 8.5pt })
  table(
    columns: (name-width, ..(width,) * skills.len()),
    align: (x, y) => horizon + if x == 0 { left } else { center },
    inset: (x: 0mm, y: 0.75mm),
    stroke: (x, y) => (bottom: 0.4pt + rule, left: if x > 0 { 1pt + white }),
    table.header(
      fitted(if class.name == "" or data.classes.len() == 1 { "Student" } else { class-words(class.name) }, name-width - 2mm, (9pt, 2), weight: "bold"),
      ..skills.enumerate().map(pair => text(fill: quiet, title(..pair))),
    ),
    ..class.students.map(row).flatten(),
  )
}

#let labels() = if assessed != () {
  let key = dotted[#mark(true) mastered][#mark(false) not yet][? close call][– not assessed][#pencil teacher's judgement]
  let across = calc.ceil(assessed.len() / calc.ceil(assessed.len() / most-columns))
  for class in data.grids {
    for (part, skills) in assessed.chunks(across).enumerate() {
      // A class of ordinary size is kept on one page.
      block(above: 5.5mm, breakable: class.students.len() > 36, {
        section(if numbered [Labels, by skill number] else [Every label], note: key)
        label-grid(class, part * across, skills)
      })
    }
  }
}

#show: teachers-pages.with("Class summary")
#context {
  let name = if data.classes.len() > 1 { "All classes" } else { class-words(data.classes.first()) }
  masthead("Class summary", if name == none { "All students" } else { name }, counted(data.students, "student"), group-words, up-to(data.latest))
  skills()
  needing-help()
  if data.grids == none { block(above: 5mm, small[For every student's labels, print one class at a time.]) } else { labels() }
}
