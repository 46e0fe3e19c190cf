package io.firnid.samples.orders.web;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.PublicId;
import io.firnid.samples.orders.store.OrderService;
import io.firnid.samples.orders.store.OrderView;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.mockito.Mockito;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.web.servlet.assertj.MockMvcTester;

@WebMvcTest(
        controllers = OrdersApi.class,
        properties = {"logging.level.root=warn", "spring.main.banner-mode=off"})
class ApiSliceTest {
    @MockitoBean
    OrderService orders;

    @Test
    void aWebSliceBindsPublicIdsAndWritesKeysAsStringsWithNoDatabase(@Autowired MockMvcTester mvc) {
        PublicId id = PublicId.random();
        Mockito.when(orders.find(id))
                .thenReturn(new OrderView(id, 738529527931269425L, 17, "cafe", Instant.EPOCH, List.of()));
        assertThat(mvc.get().uri("/api/orders/" + id))
                .bodyText()
                .contains("\"id\":\"" + id + "\"", "\"key\":\"738529527931269425\"", "\"legacyId\":17");
    }
}
