package io.firnid.cli;

import io.firnid.ConfigurationException;
import io.firnid.Layout;
import io.firnid.internal.UserText;
import io.firnid.jdbc.internal.Sql;
import io.firnid.uuid.Ulids;
import io.firnid.uuid.UuidV7;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "range",
        header = "Show the lowest and highest key of a period, for a query or a partition.",
        description = {
            "Give --layout or --url unless your layout is the default.",
            "%nExample:",
            "  firnid range --from 2026-01-01 --to 2026-02-01"
        },
        footer = {
            "%nMore examples:",
            "  firnid range --from 2026-03-01T09:00+01:00 --to 2026-03-01T17:00+01:00 --form uuid-v7"
        })
final class RangeCommand extends Subcommand {
    enum BoundsForm {
        KEY,
        UUID_V7,
        ULID
    }

    /** Both bounds are inside the period; {@code next} is the first key after it, if the layout has one. */
    record Bounds(
            Instant from,
            Instant to,
            String lowest,
            String highest,
            @Nullable String next) {}

    @Option(
            names = "--from",
            required = true,
            paramLabel = "TIME",
            description = "The period's start: a date in UTC, or a time with its offset.")
    String from = "";

    @Option(names = "--to", required = true, paramLabel = "TIME", description = "The first instant after the period.")
    String to = "";

    @Option(names = "--form", paramLabel = "FORM", description = "Show bounds for key (the default), uuid-v7 or ulid.")
    String form = "key";

    @Mixin
    final LayoutOptions layout = new LayoutOptions();

    @Mixin
    final DatabaseOptions database = new DatabaseOptions();

    @Override
    public Integer call() throws SQLException {
        Instant start = UserText.instant("--from", from).truncatedTo(ChronoUnit.MILLIS);
        Instant end = UserText.instant("--to", to).truncatedTo(ChronoUnit.MILLIS);
        if (!start.isBefore(end)) {
            throw new ConfigurationException(
                    "The period is empty. --to is the first instant after it, so it must be later than --from.");
        }
        BoundsForm boundsForm = UserText.choice("--form", form, BoundsForm.class);
        Bounds bounds = switch (boundsForm) {
            case KEY -> keys(layout.orFrom(database, terminal()), start, end);
            case UUID_V7 -> uuids(UuidV7::lowestId, UuidV7::highestId, start, end);
            case ULID -> uuids(Ulids::lowestId, Ulids::highestId, start, end);
        };
        UnaryOperator<String> literal = boundsForm == BoundsForm.KEY ? key -> key : Sql::literal;
        firnid.print(bounds, () -> {
            terminal().say("period   " + Formats.time(bounds.from()) + " until " + Formats.time(bounds.to()));
            terminal().say("lowest   " + bounds.lowest());
            terminal().say("highest  " + bounds.highest());
            terminal()
                    .say("\nWHERE id BETWEEN " + literal.apply(bounds.lowest()) + " AND "
                            + literal.apply(bounds.highest()));
            terminal()
                    .say("FOR VALUES FROM (" + literal.apply(bounds.lowest()) + ") TO ("
                            + (bounds.next() == null ? "MAXVALUE" : literal.apply(bounds.next())) + ")");
        });
        return Firnid.OK;
    }

    /** A period that reaches beyond the layout is cut to it; one wholly outside is refused by the layout. */
    private static Bounds keys(Layout layout, Instant start, Instant end) {
        Instant first = start.isBefore(layout.epoch()) && end.isAfter(layout.epoch()) ? layout.epoch() : start;
        long lowest = layout.lowestId(first);
        boolean ends = end.isBefore(layout.end());
        Instant after = ends ? end : layout.end();
        long highest = layout.highestId(after.minusMillis(1));
        return new Bounds(
                first, after, Long.toString(lowest), Long.toString(highest), ends ? Long.toString(highest + 1) : null);
    }

    private static Bounds uuids(
            Function<Instant, UUID> lowest, Function<Instant, UUID> highest, Instant start, Instant end) {
        return new Bounds(
                start,
                end,
                lowest.apply(start).toString(),
                highest.apply(end.minusMillis(1)).toString(),
                lowest.apply(end).toString());
    }
}
