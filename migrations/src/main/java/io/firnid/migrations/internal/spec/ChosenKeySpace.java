package io.firnid.migrations.internal.spec;

import static java.util.Objects.requireNonNullElse;

import io.firnid.Layout;
import io.firnid.internal.UserText;
import org.jspecify.annotations.Nullable;

/** The parts of a key space that the user chose. One that is null is left to a stored run, or else to its default. */
public record ChosenKeySpace(
        @Nullable Layout layout,
        @Nullable String namespace,
        @Nullable Integer datacenter) {
    static final ChosenKeySpace NONE = new ChosenKeySpace(null, null, null);

    public static ChosenKeySpace of(KeySpace space) {
        return new ChosenKeySpace(space.layout(), space.namespace(), space.datacenter());
    }

    public ChosenKeySpace withLayout(Layout other) {
        return new ChosenKeySpace(other, namespace, datacenter);
    }

    public ChosenKeySpace withNamespace(String other) {
        return new ChosenKeySpace(layout, UserText.name("The namespace", other), datacenter);
    }

    public ChosenKeySpace withDatacenter(int other) {
        return new ChosenKeySpace(layout, namespace, other);
    }

    /** Takes the parts that were not chosen from another key space. */
    public KeySpace orElse(KeySpace other) {
        return new KeySpace(
                requireNonNullElse(layout, other.layout()),
                requireNonNullElse(namespace, other.namespace()),
                requireNonNullElse(datacenter, other.datacenter()));
    }
}
