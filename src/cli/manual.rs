//! `stoneline completions` and `stoneline man`

use std::io::Write;

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use super::output::stream_bytes;

pub(super) fn completions(shell: Shell, mut command: Command) -> anyhow::Result<()> {
    // Through a buffer, since the generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "stoneline", &mut script);
    stream_bytes(&script)
}

/// One page, with a section for each command.
pub(super) fn man(mut command: Command) -> anyhow::Result<()> {
    command = command.disable_help_subcommand(true);
    command.build();
    let (mut page, mut pending): (Vec<u8>, Vec<&Command>) = (Vec::new(), command.get_subcommands().collect());
    let top = Man::new(command.clone());
    [
        Man::render_title,
        Man::render_name_section,
        Man::render_synopsis_section,
        Man::render_description_section,
    ]
    .iter()
    .try_for_each(|render| render(&top, &mut page))?;
    pending.reverse();
    while let Some(command) = pending.pop() {
        let (man, mut body) = (Man::new(command.clone()), Vec::new());
        [Man::render_synopsis_section, Man::render_description_section, Man::render_options_section]
            .iter()
            .try_for_each(|render| render(&man, &mut body))?;
        writeln!(page, ".SH \"{}\"", command.get_bin_name().unwrap_or(command.get_name()).to_uppercase())?;
        page.extend(String::from_utf8_lossy(&body).replace("\n.SH ", "\n.SS ").bytes());
        pending.extend(command.get_subcommands().collect::<Vec<_>>().into_iter().rev());
    }
    stream_bytes(&page)
}
