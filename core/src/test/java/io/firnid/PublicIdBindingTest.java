package io.firnid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.json.JsonMapper;

class PublicIdBindingTest {
    private static final PublicId ID = PublicId.valueOf("7YBUWgZR2uaVcbPD3vYJS2");
    private static final Sample SAMPLE = new Sample(ID, List.of(ID), Map.of(ID, 1));
    private static final String JSON = "{\"id\":\"#\",\"ids\":[\"#\"],\"byId\":{\"#\":1}}".replace("#", ID.toString());
    private static final List<String> MALFORMED = List.of("{\"id\":\"17\"}", "{\"byId\":{\"17\":1}}");

    record Sample(PublicId id, List<PublicId> ids, Map<PublicId, Integer> byId) {}

    @Test
    void aPlainJackson2MapperWritesAndReadsTheText() throws Exception {
        ObjectMapper mapper = new ObjectMapper();
        assertThat(mapper.writeValueAsString(SAMPLE)).isEqualTo(JSON);
        assertThat(mapper.readValue(JSON, Sample.class)).isEqualTo(SAMPLE);
        assertThat(MALFORMED)
                .allSatisfy(json -> assertThatThrownBy(() -> mapper.readValue(json, Sample.class))
                        .isInstanceOf(JsonMappingException.class)
                        .hasMessageContaining("22 base62 characters"));
    }

    @Test
    void aPlainJackson3MapperWritesAndReadsTheText() {
        JsonMapper mapper = new JsonMapper();
        assertThat(mapper.writeValueAsString(SAMPLE)).isEqualTo(JSON);
        assertThat(mapper.readValue(JSON, Sample.class)).isEqualTo(SAMPLE);
        assertThat(MALFORMED)
                .allSatisfy(json -> assertThatThrownBy(() -> mapper.readValue(json, Sample.class))
                        .isInstanceOf(DatabindException.class)
                        .hasMessageContaining("22 base62 characters"));
    }

    @Test
    void idsSortLikeTheirTexts() {
        List<Long> halves = List.of(0L, 1L, Long.MAX_VALUE, Long.MIN_VALUE, -1L);
        Stream<PublicId> ids =
                halves.stream().flatMap(low -> halves.stream().map(high -> PublicId.of(new UUID(high, low))));
        assertThat(ids.sorted().toList()).isSortedAccordingTo(Comparator.comparing(PublicId::toString));
    }
}
