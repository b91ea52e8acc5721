//! What the laws about folders, roots and manifests share: where a loader serves a file, it serves what lies around it.

use percent_encoding::percent_decode_str;

use super::call::Call;
use super::law::{Due, Verdict, expect, only_if};
use crate::history::Used;
use crate::profile::Source;
use crate::scenario::{Entry, Link};

/// For each copy of the file, the place that the call's way looks up is listed just if `has_place` says so of the
/// copy's entry. Where that gives `None`, either will do.
pub fn expect_listed(call: Call<'_>, has_place: impl Fn(&Entry) -> Option<bool>) -> Option<Verdict> {
    let (name, place) = (call.name(), call.way()?.place(call.name())?);
    let order = call.profile().resource_order(name);
    only_if(order == call.profile().resource_order(place) && !order.contains(&Source::OwnIfAbsent))?;
    // What lies around an imported package is not imported with it.
    only_if(!order.contains(&Source::Imports) || call.scenario().loaders[call.loader()].siblings.is_empty())?;
    let Used::Places { files, first, all } = call.used()? else { return expect(false, "a list of URLs") };
    let (listed, mut verdict) = (all.iter().map(|url| spelling(url)).collect::<Vec<_>>(), None);
    for (copy, (content, url)) in call.lookup()?.list.iter().zip(files).enumerate() {
        let entry = call.entry_of(content).map(|entry| &call.scenario().entries[entry]);
        // A versioned or linked file may lie elsewhere than its name says.
        let entry = entry.filter(|entry| !entry.manifest.multi_release && entry.link != Some(Link::Files));
        let url = spelling(url);
        let (Some(due), Some(root)) = (entry.and_then(&has_place), url.strip_suffix(name)) else { continue };
        let wanted = format!("{root}{place}");
        let is_wanted = |url: &String| {
            // `File.toURI` ends a folder with a slash, and programs get the same `File` from either spelling.
            let is_same_folder = url.starts_with("file:") && url.strip_suffix('/') == Some(&wanted);
            *url == wanted || is_same_folder || !due && format!("jar:{url}!/") == wanted
        };
        let is_listed = listed.iter().any(is_wanted);
        if is_listed != due || due && first.is_empty() {
            return expect(false, if due { Due::Listed(copy) } else { Due::NotListed(copy) });
        }
        verdict = Some(Verdict::Held);
    }
    verdict
}

fn spelling(url: &str) -> String {
    percent_decode_str(url).decode_utf8_lossy().replace("file:///", "file:/")
}
