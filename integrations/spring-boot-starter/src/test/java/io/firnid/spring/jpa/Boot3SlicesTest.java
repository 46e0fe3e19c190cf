package io.firnid.spring.jpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.firnid.Layout;
import io.firnid.PublicId;
import io.firnid.Snowflake;
import io.firnid.spring.Applications;
import io.firnid.testkit.TestDatabase;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.mockito.Mockito;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.data.jdbc.DataJdbcTest;
import org.springframework.boot.test.autoconfigure.jdbc.JdbcTest;
import org.springframework.boot.test.autoconfigure.json.JsonTest;
import org.springframework.boot.test.autoconfigure.orm.jpa.DataJpaTest;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.web.servlet.MockMvc;

/** The slices share one database, and Spring keeps each context open while the next one starts. */
class Boot3SlicesTest {
    private static final TestDatabase DATABASE = TestDatabase.create();
    private static final Set<Integer> MACHINES = new HashSet<>();
    private static final Set<ConfigurableApplicationContext> CONTEXTS = new HashSet<>();

    @AfterAll
    static void drop() {
        CONTEXTS.forEach(ConfigurableApplicationContext::close);
        DATABASE.close();
    }

    abstract static class OnDatabase {
        @DynamicPropertySource
        static void database(DynamicPropertyRegistry registry) {
            Applications.properties(DATABASE).forEach((name, value) -> registry.add(name, () -> value));
        }

        @Test
        void hasAMachineIdOfItsOwn(@Autowired ConfigurableApplicationContext context) {
            CONTEXTS.add(context);
            long key = context.getBean(Snowflake.class).nextId();
            assertThat(MACHINES.add(Layout.DEFAULT.decode(key).machine())).isTrue();
        }
    }

    @Nested
    @DataJpaTest(showSql = false)
    class DataJpa extends OnDatabase {
        @Test
        void savesWithTheContextsGenerator(@Autowired Tickets tickets, @Autowired Snowflake snowflake) {
            long key = tickets.saveAndFlush(new Ticket()).id;
            assertThat(snowflake.status().machineId())
                    .hasValue(Layout.DEFAULT.decode(key).machine());
        }
    }

    @Nested
    @DataJdbcTest
    class DataJdbc extends OnDatabase {}

    @Nested
    @JdbcTest
    class Jdbc extends OnDatabase {}

    @Nested
    @WebMvcTest
    class WebMvc {
        @MockitoBean
        Tickets tickets;

        @Test
        void loadsAnEntityFromItsMockedRepository(@Autowired MockMvc mvc) throws Exception {
            PublicId id = PublicId.random();
            Ticket ticket = new Ticket();
            ticket.seats = 3;
            Mockito.when(tickets.findByPublicId(id)).thenReturn(Optional.of(ticket));
            mvc.perform(get("/tickets/" + id)).andExpect(jsonPath("$").value(3));
        }

        @Test
        void bindsPublicIdsWithoutAGenerator(@Autowired MockMvc mvc, @Autowired ApplicationContext context)
                throws Exception {
            PublicId id = PublicId.random();
            mvc.perform(get("/receipts/" + id)).andExpect(jsonPath("id").value(id.toString()));
            assertThat(context.getBeanNamesForType(Snowflake.class)).isEmpty();
        }
    }

    @Nested
    @JsonTest
    class Json {
        @Test
        void writesPublicIds(@Autowired ObjectMapper mapper) throws Exception {
            PublicId id = PublicId.random();
            assertThat(mapper.writeValueAsString(id)).isEqualTo("\"" + id + "\"");
        }
    }
}
