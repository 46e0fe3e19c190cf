package io.firnid.text;

import io.firnid.ConfigurationException;
import io.firnid.internal.UserText;
import io.firnid.internal.text.Digits;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The numbered secrets behind {@link EncryptedKeys}. The current one makes new tokens; all of them read old ones.
 * Immutable. Neither {@link #toString} nor any exception shows a secret.
 */
public final class KeyRing {
    private final Map<Integer, Secret> secrets;
    private final Set<Integer> retired;
    private final int current;

    private KeyRing(Builder builder, int current) {
        this.secrets = new TreeMap<>(builder.secrets);
        this.retired = new TreeSet<>(builder.retired);
        this.current = current;
    }

    /** An empty ring. There is no default secret. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * The tokens of one kind of row. The name is part of every token, so it must never change: write it out rather than
     * take it from a class.
     *
     * @throws ConfigurationException unless the name is up to 63 lower-case letters, digits, hyphens and underscores
     */
    public EncryptedKeys forType(String type) {
        return new EncryptedKeys(this, UserText.name("The type of an encrypted key", type));
    }

    int current() {
        return current;
    }

    @Nullable
    Secret secret(int number) {
        return secrets.get(number);
    }

    boolean isRetired(int number) {
        return retired.contains(number);
    }

    @Override
    public String toString() {
        return "KeyRing[secrets=" + secrets.keySet() + ", current=" + current + ", retired=" + retired + "]";
    }

    /** Collects secrets, numbered from 0 to 61. For one thread. Its methods throw {@link ConfigurationException}. */
    public static final class Builder {
        private final Map<Integer, Secret> secrets = new TreeMap<>();
        private final Set<Integer> retired = new TreeSet<>();
        private @Nullable Integer current;

        private Builder() {}

        /** Adds 32 random bytes, in hexadecimal or base64. Null, as from a variable that is not set, is refused. */
        public Builder secret(int number, @Nullable String secret) {
            requireFree(number);
            if (secret == null) {
                throw new ConfigurationException(
                        "Secret " + number + " is not set. Make one with `openssl rand -hex 32`.");
            }
            Secret added = Secret.parse(number, secret);
            secrets.forEach((other, known) -> {
                if (known.sameAs(added)) {
                    throw new ConfigurationException("Secrets " + other + " and " + number
                            + " are the same, so retiring one would not end its tokens. Make a new one.");
                }
            });
            secrets.put(number, added);
            return this;
        }

        /** Records that a secret is gone. Its tokens are refused as retired, and its number cannot be used again. */
        public Builder retired(int number) {
            requireFree(number);
            retired.add(number);
            return this;
        }

        /** Chooses the secret for new tokens. A ring with only one secret needs no choice. */
        public Builder current(int number) {
            current = number;
            return this;
        }

        /** The ring. */
        public KeyRing build() {
            if (secrets.isEmpty()) {
                throw new ConfigurationException("The key ring has no secret, and there is no default. Make one with"
                        + " `openssl rand -hex 32` and set it as firnid.secrets.1.");
            }
            if (current == null && secrets.size() == 1) {
                return new KeyRing(this, secrets.keySet().iterator().next());
            }
            if (current == null || !secrets.containsKey(current)) {
                throw new ConfigurationException("The key ring needs to know which secret makes new tokens. Set"
                        + " firnid.secrets.current to one of " + secrets.keySet() + ".");
            }
            return new KeyRing(this, current);
        }

        private void requireFree(int number) {
            if (number < 0 || number >= Digits.BASE) {
                throw new ConfigurationException("A secret cannot have the number " + number + ". Use 0 to 61.");
            }
            if (secrets.containsKey(number) || retired.contains(number)) {
                throw new ConfigurationException(
                        "The number " + number + " is on the key ring twice. Give each secret a number of its own.");
            }
        }
    }
}
