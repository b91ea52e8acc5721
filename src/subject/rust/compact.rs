//! A short form of the commonest messages, for a child process that is this very program.
//!
//! Tests are usually built without optimisation, where JSON would double the time of a run. A line
//! in this form starts with [`START`]. Whatever does not fit it travels as JSON.

use std::path::Path;

use crate::history::{Answer, ClassInfo, Definer, Observation, Thrown};
use crate::scenario::{Loader, Parent, Route, Step};
use crate::stage::Location;
use crate::subject::protocol::{Command, Mode, Request};

const START: u8 = 1;
/// Set in both bytes of a number, so that neither is a line break.
const HIGH_BIT: u8 = 0x80;
const NUMBERS: usize = 1 << 14;

pub fn is_compact(line: &[u8]) -> bool {
    line.first() == Some(&START)
}

/// The line for `request`, without its end.
pub fn write_request(request: &Request) -> Option<Vec<u8>> {
    let Request { loaders, entries, root, application, steps, mode: Mode::Shared, flush: false, real: false } = request
    else {
        return None;
    };
    let mut out = Writer::new(1024);
    out.list(loaders, Writer::loader)?;
    out.list(entries, Writer::location)?;
    out.path(root)?;
    out.location(application)?;
    out.list(steps, Writer::command)?;
    out.finish()
}

pub fn read_request(line: &[u8]) -> Option<Request> {
    let mut input = Reader { line, position: 1 };
    Some(Request {
        loaders: input.list(Reader::loader)?,
        entries: input.list(Reader::location)?,
        root: input.text()?.into(),
        application: input.location()?,
        steps: input.list(Reader::command)?,
        mode: Mode::Shared,
        flush: false,
        real: false,
    })
}

/// The line, without its end, for an observation that has `loads` and nothing else.
pub fn write_loads(loads: &[Answer]) -> Option<Vec<u8>> {
    let mut out = Writer::new(128);
    out.list(loads, Writer::answer)?;
    out.finish()
}

pub fn read_loads(line: &[u8]) -> Option<Observation> {
    let loads = Reader { line, position: 1 }.list(Reader::answer)?;
    Some(Observation { loads: loads.into(), ..Observation::default() })
}

struct Writer(Vec<u8>);

impl Writer {
    fn new(capacity: usize) -> Self {
        let mut bytes = Vec::with_capacity(capacity);
        bytes.push(START);
        Self(bytes)
    }

    fn finish(self) -> Option<Vec<u8>> {
        (!self.0.contains(&b'\n')).then_some(self.0)
    }

    fn number(&mut self, number: usize) -> Option<()> {
        self.0.push((number >> 7) as u8 | HIGH_BIT);
        self.0.push(number as u8 | HIGH_BIT);
        if number < NUMBERS { Some(()) } else { None }
    }

    fn tag(&mut self, tag: u8) -> &mut Self {
        self.0.push(tag);
        self
    }

    fn text(&mut self, text: &str) -> Option<()> {
        self.0.reserve(text.len() + 2);
        self.number(text.len())?;
        self.0.extend_from_slice(text.as_bytes());
        Some(())
    }

    fn list<T>(&mut self, items: &[T], write: fn(&mut Self, &T) -> Option<()>) -> Option<()> {
        self.number(items.len())?;
        for item in items {
            write(self, item)?;
        }
        Some(())
    }

    fn path(&mut self, path: &Path) -> Option<()> {
        self.text(path.to_str()?)
    }

    fn location(&mut self, Location { path, url }: &Location) -> Option<()> {
        self.path(path)?;
        self.text(url)
    }

    fn loader(&mut self, loader: &Loader) -> Option<()> {
        let Loader { suite: false, parent, path, siblings, redirects, fails } = loader else { return None };
        if !redirects.is_empty() || !fails.is_empty() {
            return None;
        }
        match parent {
            Parent::Application => _ = self.tag(b'a'),
            Parent::Null => _ = self.tag(b'n'),
            Parent::Loader(parent) => self.tag(b'l').number(*parent)?,
        }
        self.list(path, |out, entry| out.number(*entry))?;
        self.list(siblings, |out, sibling| out.number(*sibling))
    }

    fn command(&mut self, command: &Command) -> Option<()> {
        match &command.step {
            Step::Load {
                loader,
                name,
                route: route @ (Route::Direct | Route::ForName),
                interrupted: false,
                monitor_held: false,
            } => {
                self.tag(if matches!(route, Route::Direct) { b'd' } else { b'f' }).number(*loader)?;
                self.text(name)
            }
            _ => self.tag(b'j').text(&serde_json::to_string(command).ok()?),
        }
    }

    fn answer(&mut self, answer: &Answer) -> Option<()> {
        match answer {
            Answer::Class(class) => self.tag(b'c').class(class),
            Answer::Threw(Thrown { class, message }) => {
                self.tag(b't').text(class)?;
                self.text(message)
            }
            Answer::Null | Answer::Count(_) => None,
        }
    }

    fn class(&mut self, ClassInfo { id, name, definer, mark, module, supers }: &ClassInfo) -> Option<()> {
        module.is_none().then_some(())?;
        self.number(*id as usize)?;
        self.text(name)?;
        match definer {
            Definer::Bootstrap => _ = self.tag(b'b'),
            Definer::Application => _ = self.tag(b'a'),
            Definer::Loader(loader) => self.tag(b'l').number(*loader)?,
            Definer::Platform | Definer::Other(_) => return None,
        }
        match mark {
            Some(mark) => self.tag(b'm').text(mark)?,
            None => _ = self.tag(b'n'),
        }
        self.list(supers, Self::class)
    }
}

struct Reader<'a> {
    line: &'a [u8],
    position: usize,
}

impl<'a> Reader<'a> {
    fn byte(&mut self) -> Option<u8> {
        self.position += 1;
        if self.position <= self.line.len() { Some(self.line[self.position - 1]) } else { None }
    }

    fn number(&mut self) -> Option<usize> {
        Some(((self.byte()? & !HIGH_BIT) as usize) << 7 | (self.byte()? & !HIGH_BIT) as usize)
    }

    fn text(&mut self) -> Option<&'a str> {
        let length = self.number()?;
        self.position += length;
        str::from_utf8(self.line.get(self.position - length..self.position)?).ok()
    }

    fn list<T>(&mut self, read: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let count = self.number()?;
        let mut items = Vec::with_capacity(count);
        while items.len() < count {
            items.push(read(self)?);
        }
        Some(items)
    }

    fn location(&mut self) -> Option<Location> {
        Some(Location { path: self.text()?.into(), url: self.text()?.into() })
    }

    fn loader(&mut self) -> Option<Loader> {
        let parent = match self.byte()? {
            b'a' => Parent::Application,
            b'n' => Parent::Null,
            _ => Parent::Loader(self.number()?),
        };
        Some(Loader { parent, path: self.list(Self::number)?, siblings: self.list(Self::number)?, ..Loader::default() })
    }

    fn command(&mut self) -> Option<Command> {
        let route = match self.byte()? {
            b'd' => Route::Direct,
            b'f' => Route::ForName,
            _ => return serde_json::from_str(self.text()?).ok(),
        };
        Some(Command::new(Step::load_by(route, self.number()?, self.text()?)))
    }

    fn answer(&mut self) -> Option<Answer> {
        Some(match self.byte()? {
            b'c' => Answer::Class(self.class()?),
            _ => Answer::Threw(Thrown { class: self.text()?.to_owned().into(), message: self.text()?.into() }),
        })
    }

    fn class(&mut self) -> Option<ClassInfo> {
        Some(ClassInfo {
            id: self.number()? as u32,
            name: self.text()?.into(),
            definer: match self.byte()? {
                b'b' => Definer::Bootstrap,
                b'a' => Definer::Application,
                _ => Definer::Loader(self.number()?),
            },
            mark: if self.byte()? == b'm' { Some(self.text()?.into()) } else { None },
            module: None,
            supers: self.list(Self::class)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::{BLOCK, Generator};
    use crate::profile::{Capability, Profile, Target};
    use crate::reference::Order;
    use crate::stage::Stage;
    use crate::subject::rust::{Racing, Reference, Runner};

    #[test]
    fn requests_and_answers_arrive_as_they_were_sent() {
        let target = Target::new(Profile::parent_first().without(Capability::Jvm).without(Capability::Http));
        let (generator, mut stage) = (Generator::new(&target, 1), Stage::new().unwrap());
        let (mut runner, mut answers) = (Runner::new(Reference(Order::ParentFirst), Racing::NEVER), 0);
        for scenario in (0..52).flat_map(|block| generator.scenarios(block * BLOCK..block * BLOCK + 1)) {
            let staged = stage.stage(&scenario).unwrap();
            let request = Request::new(&scenario, &staged);
            let Some(line) = write_request(&request) else {
                assert!(scenario.distinct_names().iter().any(|(name, _)| name.contains('\n')));
                continue;
            };
            let arrived = read_request(&line).unwrap();
            assert_eq!(format!("{arrived:?}"), format!("{request:?}"));
            runner.run(&request, |seen| {
                if let Some(line) = write_loads(&seen.loads) {
                    assert_eq!(read_loads(&line).unwrap().loads, seen.loads);
                    answers += seen.loads.len();
                }
            });
        }
        assert!(answers > 500, "{answers}");
    }

    #[test]
    fn what_would_break_a_line_is_left_to_json() {
        let threw = |message: String| [Answer::Threw(Thrown { class: "E".into(), message })];
        assert!(write_loads(&threw("x".repeat(NUMBERS - 1))).is_some());
        assert_eq!(write_loads(&threw("x".repeat(NUMBERS))), None);
        assert_eq!(write_loads(&threw("two\nlines".into())), None);
    }
}
