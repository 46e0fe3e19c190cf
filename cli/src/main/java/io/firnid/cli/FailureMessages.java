package io.firnid.cli;

import io.firnid.FirnidException;
import io.firnid.migrations.MigrationRefusedException;
import io.firnid.migrations.internal.finding.BlockedException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns whatever went wrong into one message, with no stack trace and no password. */
final class FailureMessages {
    /** The parser of arguments repeats any that it cannot place, so these shapes are hidden wherever they appear. */
    private static final List<Pattern> PASSWORDS = List.of(
            Pattern.compile("(?is)(?:pas+w\\w*|pass|pwd)\\s*=\\s*(.+?)(?:&\\w+=.*)?$"),
            Pattern.compile("(?s)//[^:/]*:(.+)@"));

    private final List<String> arguments;

    FailureMessages(String... arguments) {
        this.arguments = List.of(arguments);
    }

    Failure describe(Exception failure) {
        return Failure.of(failure, redact(message(failure)));
    }

    private static String message(Exception failure) {
        if (failure instanceof MigrationRefusedException || failure instanceof BlockedException) {
            return "Refused, and nothing was changed.\n"
                    + FindingReport.grouped(FindingReport.of(Failure.findings(failure)), false);
        } else if (failure instanceof FirnidException) {
            return String.valueOf(failure.getMessage());
        } else if (failure instanceof SQLException) {
            return "PostgreSQL said: " + failure.getMessage();
        } else if (failure instanceof IOException) {
            return "Reading or writing failed: " + failure.getMessage();
        }
        return "This is a fault in Firnid; please report it: " + failure;
    }

    String redact(String message) {
        String redact = message;
        for (int i = 0; i < arguments.size(); i++) {
            String argument = arguments.get(i);
            if (i > 0 && arguments.get(i - 1).matches("(?i)-+(pass\\w*|pwd?|p|w)")) {
                redact = redact.replace("'" + argument + "'", "'***'");
            }
            for (Pattern shape : PASSWORDS) {
                Matcher password = shape.matcher(argument);
                if (password.find()) {
                    redact = withheld(redact, argument, password.start(1));
                }
            }
        }
        return redact;
    }

    /** A message may quote only part of an argument, so all is hidden from the password's start to the quotation's end. */
    private static String withheld(String message, String argument, int passwordAt) {
        String lead = argument.substring(Math.max(0, passwordAt - 6), passwordAt);
        return message.replace(argument.substring(passwordAt - lead.length()), lead + "***")
                .replaceAll(
                        Pattern.quote(lead + argument.charAt(passwordAt)) + "[^\"]*",
                        Matcher.quoteReplacement(lead + "***"));
    }
}
