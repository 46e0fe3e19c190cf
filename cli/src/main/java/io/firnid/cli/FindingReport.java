package io.firnid.cli;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.firnid.internal.UserText;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.report.Finding;
import io.firnid.migrations.report.Finding.Severity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A finding as it is printed.
 *
 * @param overridden whether it is of a kind that stops runs, and this one goes ahead all the same
 */
record FindingReport(String code, String severity, boolean overridden, String subject, String message, String remedy) {
    private static final int IN_FULL = 5;
    private static final int WIDTH = 100;

    /** The heaviest first, since those need a decision. */
    static List<FindingReport> of(List<Finding> findings) {
        return findings.stream()
                .sorted(comparing(Finding::severity)
                        .thenComparing(FindingReport::overridden)
                        .reversed())
                .map(finding -> new FindingReport(
                        finding.code(),
                        UserText.word(finding.severity().name()),
                        overridden(finding),
                        finding.subject(),
                        finding.message(),
                        finding.remedy()))
                .toList();
    }

    /**
     * The findings that stop the run, under one heading for each remedy, and then the others by code. A long group of
     * warnings names most only by their subjects.
     */
    static String grouped(List<FindingReport> findings, boolean verbose) {
        Map<List<String>, List<FindingReport>> groups = findings.stream()
                .collect(groupingBy(
                        finding -> List.of(finding.weight(), finding.stops() ? finding.remedyHeading() : finding.code),
                        LinkedHashMap::new,
                        toList()));
        return groups.values().stream()
                .map(group -> "\n" + heading(group) + "\n" + String.join("\n", lines(group, verbose)))
                .collect(joining("\n"));
    }

    boolean is(Severity weight) {
        return severity.equalsIgnoreCase(weight.name());
    }

    private boolean stops() {
        return is(Severity.BLOCKER) || is(Severity.ERROR);
    }

    private String weight() {
        return overridden ? "Going ahead despite" : Character.toUpperCase(severity.charAt(0)) + severity.substring(1);
    }

    private String remedyHeading() {
        return Code.named(code).orElseThrow().remedy().heading();
    }

    private static String heading(List<FindingReport> group) {
        FindingReport first = group.get(0);
        return first.weight() + " " + codes(group, ", ") + " (" + group.size() + "):"
                + (first.stops() ? " " + first.remedyHeading() + "." : "");
    }

    private static String codes(List<FindingReport> group, String separator) {
        return group.stream().map(FindingReport::code).distinct().collect(joining(separator));
    }

    private static List<String> lines(List<FindingReport> group, boolean verbose) {
        FindingReport first = group.get(0);
        boolean whole = verbose || group.size() <= 2 * IN_FULL || first.overridden || first.stops();
        List<FindingReport> shown = whole ? group : group.subList(0, IN_FULL);
        boolean oneRemedy = group.size() > 1 && group.stream().allMatch(finding -> finding.remedy.equals(first.remedy));
        List<String> lines = new ArrayList<>();
        for (FindingReport finding : shown) {
            lines.add(Terminal.item((finding.message + (oneRemedy ? "" : " " + finding.remedy)).stripTrailing()));
        }
        if (!whole) {
            lines.add(Terminal.item("Likewise (--verbose shows each):\n"
                    + wrapped(group.stream()
                            .skip(IN_FULL)
                            .map(FindingReport::subject)
                            .distinct()
                            .toList())));
        }
        if (oneRemedy && !first.remedy.isEmpty()) {
            lines.add("  " + first.remedy);
        }
        if (first.is(Severity.BLOCKER)) {
            lines.add("  To go ahead anyway: --accept " + codes(group, " --accept ") + ", or for one of them --accept "
                    + Terminal.argument(first.code + ":" + first.subject));
        }
        return lines;
    }

    private static String wrapped(List<String> subjects) {
        StringBuilder text = new StringBuilder();
        int lineStart = 0;
        for (String subject : subjects) {
            if (!text.isEmpty()) {
                boolean full = text.length() - lineStart + subject.length() > WIDTH;
                text.append(full ? ",\n" : ", ");
                lineStart = full ? text.length() : lineStart;
            }
            text.append(subject);
        }
        return text.toString();
    }

    private static boolean overridden(Finding finding) {
        return finding instanceof RuleFinding found && found.accepted();
    }
}
