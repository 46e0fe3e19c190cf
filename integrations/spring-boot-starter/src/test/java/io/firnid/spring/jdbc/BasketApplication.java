package io.firnid.spring.jdbc;

import io.firnid.hibernate.GeneratedPublicId;
import io.firnid.hibernate.SnowflakeId;
import java.util.List;
import java.util.UUID;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.data.annotation.Id;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;

@SpringBootApplication
public class BasketApplication {
    record Basket(
            @Id @SnowflakeId Long id, @GeneratedPublicId UUID publicId, String owner, List<Item> items) {}

    record Item(@Id @SnowflakeId long id, String name) {}

    public static void main(String[] arguments) {
        try (var context = SpringApplication.run(BasketApplication.class, arguments)) {
            context.getBean(JdbcAggregateTemplate.class).save(new Basket(null, null, "bare", List.of()));
        }
    }
}
