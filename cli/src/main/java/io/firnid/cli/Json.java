package io.firnid.cli;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import java.time.Instant;

/** How results are written as JSON. Callers pass keys as strings, since a JavaScript number would round them. */
final class Json {
    static final Gson GSON = new GsonBuilder()
            .setPrettyPrinting()
            .disableHtmlEscaping()
            .serializeNulls()
            .registerTypeAdapter(Instant.class, (JsonSerializer<Instant>)
                    (time, type, context) -> new JsonPrimitive(Formats.time(time)))
            .registerTypeAdapter(
                    RunKind.class, (JsonSerializer<RunKind>) (way, type, context) -> new JsonPrimitive(way.label))
            .create();

    private Json() {}
}
