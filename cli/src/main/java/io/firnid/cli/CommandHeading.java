package io.firnid.cli;

import java.util.List;

/** The tasks under which the help and the manual list commands, in order. */
@SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
enum CommandHeading {
    MIGRATE("Migrate tables", "inspect", "prepare", "migrate", "verify"),
    WATCH("Watch a long run", "status", "pace"),
    UNDO("Go back", "rollback", "revert"),
    KEYS("Look up keys", "decode", "range", "map"),
    OPERATE("Manage leases and the firnid schema", "leases", "fence", "install");

    final String title;
    final List<String> commands;

    CommandHeading(String title, String... commands) {
        this.title = title;
        this.commands = List.of(commands);
    }
}
