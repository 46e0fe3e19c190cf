package io.firnid.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.firnid.PublicId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class Jackson2Test {
    record Sample(
            @KeyAsString Long key,
            @KeyAsString List<Long> keys,
            long count,
            PublicId id,
            Map<PublicId, Integer> byId) {}

    @Test
    void keysAndPublicIdsAreStringsBothWaysAndOtherNumbersStayNumbers() throws Exception {
        PublicId id = PublicId.random();
        Sample sample = new Sample(738529527931269425L, List.of(7L), 3, id, Map.of(id, 1));
        String json = "{'key':'738529527931269425','keys':['7'],'count':3,'id':'%s','byId':{'%s':1}}"
                .formatted(id, id)
                .replace('\'', '"');
        ObjectMapper mapper = new ObjectMapper();
        assertThat(mapper.writeValueAsString(sample)).isEqualTo(json);
        assertThat(mapper.readValue(json, Sample.class)).isEqualTo(sample);
    }
}
