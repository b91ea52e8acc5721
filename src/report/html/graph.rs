//! The picture of a finding's loaders: where the request should have gone, and where it went.

use maud::{Markup, html};

use crate::history::Definer;
use crate::report::data::Counterexample;
use crate::report::describe::{self, printable};
use crate::scenario::{Parent, Scenario};

const WIDTH: f64 = 196.0;
const COLUMN: f64 = 236.0;
const GAP: f64 = 52.0;
const LINE: f64 = 18.0;
const PADDING: f64 = 12.0;
/// Room beside the boxes for arrows that bend around them.
const MARGIN: f64 = 36.0;
const MAX_CHARACTERS: usize = 24;

#[derive(Clone, Copy)]
struct Point(f64, f64);

impl std::fmt::Display for Point {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:.0} {:.0}", self.0, self.1)
    }
}

struct Node {
    id: Definer,
    parent: Option<Definer>,
    /// Each with its CSS class.
    lines: Vec<(&'static str, String)>,
    centre: Point,
}

impl Node {
    fn height(&self) -> f64 {
        self.lines.len() as f64 * LINE + PADDING * 1.5
    }

    /// Where the line from its centre to `target` leaves its box.
    fn edge_towards(&self, target: Point) -> Point {
        let (dx, dy) = (target.0 - self.centre.0, target.1 - self.centre.1);
        let share = ((WIDTH / 2.0 + 3.0) / dx.abs()).min((self.height() / 2.0 + 3.0) / dy.abs()).min(1.0);
        Point(self.centre.0 + dx * share, self.centre.1 + dy * share)
    }
}

/// The JDK's loaders share a box, and so do those outside the scenario.
fn box_of(definer: Definer) -> Definer {
    match definer {
        Definer::Platform => Definer::Bootstrap,
        Definer::Other(_) => Definer::Other(0),
        _ => definer,
    }
}

fn nodes(found: &Counterexample) -> Vec<Node> {
    let node = |id, parent, lines| Node { id, parent, lines, centre: Point(0.0, 0.0) };
    let scenario = &found.content;
    let mut nodes = Vec::new();
    for (index, loader) in scenario.loaders.iter().enumerate() {
        let parent = match loader.parent {
            Parent::Application => Definer::Application,
            Parent::Null => Definer::Bootstrap,
            Parent::Loader(parent) => Definer::Loader(parent),
        };
        let name = format!("L{index} · {}", if loader.suite { "the suite's" } else { "subject" });
        let path = Some(describe::path(scenario, index)).filter(|path| !path.is_empty());
        let lines = vec![("name", name), ("path", path.unwrap_or("empty path".into()))];
        nodes.push(node(Definer::Loader(index), Some(parent), lines));
    }
    let definers = [found.expected_definer, found.observed_definer].map(|definer| definer.map(box_of));
    let needed: Vec<_> = nodes.iter().map(|node| node.parent).chain(definers).flatten().collect();
    let jdk = needed.contains(&Definer::Bootstrap).then_some(Definer::Bootstrap);
    for (id, parent, name) in [
        (Definer::Bootstrap, None, "the JDK's loaders"),
        (Definer::Application, jdk, "application loader"),
        (Definer::Other(0), None, "some other loader"),
    ] {
        nodes.extend(needed.contains(&id).then(|| node(id, parent, vec![("name", name.to_owned())])));
    }
    nodes
}

/// Writes into the boxes what was asked, what was due and what came.
fn annotate(nodes: &mut [Node], found: &Counterexample, asked: Option<Definer>) {
    let (expected, observed) = (found.expected_definer.map(box_of), found.observed_definer.map(box_of));
    let outcome = match observed {
        None => found.observed.split(':').next().unwrap_or_default().to_owned(),
        Some(_) if observed == expected => describe::keyword(&found.symptom),
        Some(_) => "came from here".to_owned(),
    };
    let due = if expected.is_some() { "should come from here" } else { &found.expected };
    for (place, class, text) in [
        (asked, "asked", "▸ is asked".to_owned()),
        (expected.or(asked), "passed", format!("✓ {due}")),
        (observed.or(asked), "failed", format!("✗ {outcome}")),
    ] {
        nodes.iter_mut().filter(|node| Some(node.id) == place).for_each(|node| node.lines.push((class, text.clone())));
    }
}

/// Puts each leaf in a column of its own, and each parent above the middle of its children. Gives the size.
fn arrange(nodes: &mut [Node]) -> Point {
    fn place(nodes: &mut [Node], parent: Option<Definer>, top: f64, columns: &mut f64) -> Option<f64> {
        let children: Vec<_> = (0..nodes.len()).filter(|&index| nodes[index].parent == parent).collect();
        let row = children.iter().map(|&child| nodes[child].height()).reduce(f64::max)?;
        for &child in &children {
            let x = place(nodes, Some(nodes[child].id), top + row + GAP, columns).unwrap_or_else(|| {
                *columns += 1.0;
                MARGIN + WIDTH / 2.0 + (*columns - 1.0) * COLUMN
            });
            nodes[child].centre = Point(x, top + row / 2.0);
        }
        Some(f64::midpoint(nodes[children[0]].centre.0, nodes[children[children.len() - 1]].centre.0))
    }
    let mut columns = 0.0;
    place(nodes, None, PADDING, &mut columns);
    let bottom = nodes.iter().map(|node| node.centre.1 + node.height() / 2.0).fold(0.0, f64::max);
    Point(2.0 * MARGIN + WIDTH + (columns - 1.0).max(0.0) * COLUMN, bottom + 2.0 * PADDING)
}

/// An arrow that bows to its right by `bend`, or by more if it has boxes to pass.
fn arrow(nodes: &[Node], from: Definer, to: Definer, class: &str, bend: f64) -> Markup {
    let find = |id| nodes.iter().find(|node| node.id == box_of(id));
    let Some((from, to)) = find(from).zip(find(to)).filter(|(from, to)| from.id != to.id) else { return html! {} };
    let (Point(x1, y1), Point(x2, y2)) = (from.centre, to.centre);
    let passes = |node: &Node| {
        let Point(x, y) = node.centre;
        (y - y1) * (y - y2) < 0.0 && (x - f64::midpoint(x1, x2)).abs() < WIDTH / 2.0
    };
    let bend = if nodes.iter().any(passes) { (WIDTH + MARGIN * 1.2).copysign(bend) } else { bend };
    let length = (x2 - x1).hypot(y2 - y1);
    let control =
        Point(f64::midpoint(x1, x2) - bend * (y2 - y1) / length, f64::midpoint(y1, y2) + bend * (x2 - x1) / length);
    let (start, end) = (from.edge_towards(control), to.edge_towards(control));
    let angle = (end.1 - control.1).atan2(end.0 - control.0).to_degrees();
    html! {
        g.arrow.(class) {
            path d=(format!("M{start}Q{control} {end}")) {}
            polygon points="1,0 -9,5 -9,-5" transform=(format!("translate({end}) rotate({angle:.0})")) {}
        }
    }
}

fn shortened(text: &str) -> String {
    let text = printable(text);
    if text.chars().count() > MAX_CHARACTERS { format!("{text:.*}…", MAX_CHARACTERS - 1) } else { text }
}

fn draw(node: &Node, scenario: &Scenario) -> Markup {
    let is_subject = matches!(node.id, Definer::Loader(index) if !scenario.loaders[index].suite);
    let (left, top) = (node.centre.0 - WIDTH / 2.0, node.centre.1 - node.height() / 2.0);
    html! {
        g.node.subject[is_subject] transform=(format!("translate({left:.0} {top:.0})")) {
            @if let Definer::Loader(index) = node.id { title { (printable(&describe::loader(scenario, index))) } }
            rect width=(WIDTH) height=(node.height()) rx="8" {}
            @for (position, (class, line)) in node.lines.iter().enumerate() {
                text.(class) x=(PADDING) y=((position + 1) as f64 * LINE + 4.0) { (shortened(line)) }
            }
        }
    }
}

pub fn render(found: &Counterexample) -> Markup {
    let (scenario, mut nodes) = (&found.content, nodes(found));
    let mut route: Vec<_> = found.route.iter().copied().map(Definer::Loader).collect();
    let asked = route.first().copied();
    route.extend(found.expected_definer);
    annotate(&mut nodes, found, asked);
    let Point(width, height) = arrange(&mut nodes);
    let imports = scenario.loaders.iter().enumerate().flat_map(|(index, loader)| {
        let others = loader.needs().skip(usize::from(loader.parent.index().is_some()));
        others.map(move |other| (Definer::Loader(index), Definer::Loader(other)))
    });
    let kinds: [(_, _, Vec<_>, _); 4] = [
        ("parent", "parent", nodes.iter().filter_map(|node| Some((node.id, node.parent?))).collect(), 0.0),
        ("import", "imports from", imports.collect(), -36.0),
        ("passed", "should go", route.windows(2).map(|pair| (pair[0], pair[1])).collect(), 56.0),
        ("failed", "went", asked.zip(found.observed_definer).into_iter().collect(), -72.0),
    ];
    html! {
        figure {
            div.scrolls {
                svg viewBox=(format!("0 0 {width:.0} {height:.0}")) role="img"
                    style=(format!("max-width:{width:.0}px;min-width:{:.0}px", width * 0.6))
                    aria-label=(printable(&describe::loader_tree(scenario).join("\n"))) {
                    @for node in &nodes { (draw(node, scenario)) }
                    @for (class, _, pairs, bend) in &kinds {
                        @for (from, to) in pairs { (arrow(&nodes, *from, *to, class, *bend)) }
                    }
                }
            }
            figcaption {
                span.mark.passed { "✓ expected" }
                span.mark.failed { "✗ observed" }
                @for (class, label, pairs, _) in &kinds {
                    @if pairs.iter().any(|(from, to)| from != to) { span.key.(class) { (label) } }
                }
            }
        }
    }
}
