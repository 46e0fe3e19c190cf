package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.Layout;
import io.firnid.PublicId;
import io.firnid.Snowflake;
import io.firnid.mybatis.PublicIdTypeHandler;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.Statement;
import java.util.Properties;
import java.util.UUID;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.jooq.Converter;
import org.jooq.DSLContext;
import org.jooq.DataType;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;
import org.jooq.impl.SQLDataType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

/** The manual's recipes for jOOQ and MyBatis. */
class RecipesTest {
    private static final PGSimpleDataSource dataSource = new PGSimpleDataSource();
    private static Snowflake ids;

    record Note(long id, PublicId publicId, String title) {}

    interface NoteMapper {
        @Insert("INSERT INTO notes (id, public_id, title) VALUES (#{id}, #{publicId}, #{title})")
        void insert(Note note);

        @Select("SELECT id, public_id, title FROM notes WHERE public_id = #{publicId}")
        Note find(PublicId publicId);
    }

    @BeforeAll
    static void start() throws Exception {
        dataSource.setURL(System.getProperty("database.url"));
        dataSource.setCurrentSchema("recipes");
        try (Connection connection = dataSource.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE SCHEMA recipes");
            statement.execute("CREATE TABLE notes (id bigint PRIMARY KEY, public_id uuid NOT NULL UNIQUE, title text)");
        }
        Properties settings = new Properties();
        try (InputStream file = RecipesTest.class.getResourceAsStream("/application.properties")) {
            settings.load(file);
        }
        ids = Snowflake.builder(settings, dataSource).build();
    }

    @AfterAll
    static void stop() {
        ids.close();
    }

    @Test
    void theGeneratorFollowsTheSettings() {
        assertThat(ids.layout()).isEqualTo(Layout.JAVASCRIPT);
        assertThat(DSL.using(dataSource, SQLDialect.POSTGRES)
                        .fetchValue("SELECT count(*) FROM firnid.leases WHERE namespace = 'notes'"))
                .isEqualTo(1L);
    }

    @Test
    void jooqInsertsAndFindsARow() {
        DSLContext sql = DSL.using(dataSource, SQLDialect.POSTGRES);
        var NOTES = DSL.table("notes");
        Field<Long> ID = DSL.field("id", Long.class);
        Field<String> TITLE = DSL.field("title", String.class);

        DataType<PublicId> publicIdType = SQLDataType.UUID.asConvertedDataType(
                Converter.ofNullable(UUID.class, PublicId.class, PublicId::of, PublicId::uuid));
        Field<PublicId> PUBLIC_ID = DSL.field("public_id", publicIdType);

        PublicId publicId = PublicId.random();
        sql.insertInto(NOTES, ID, PUBLIC_ID, TITLE)
                .values(ids.nextId(), publicId, "Renew the certificate")
                .execute();
        String title =
                sql.select(TITLE).from(NOTES).where(PUBLIC_ID.eq(publicId)).fetchOne(TITLE);

        assertThat(title).isEqualTo("Renew the certificate");
        assertThat(sql.select(PUBLIC_ID).from(NOTES).fetch(PUBLIC_ID)).contains(publicId);
    }

    @Test
    void myBatisInsertsAndFindsARow() {
        Configuration configuration =
                new Configuration(new Environment("test", new JdbcTransactionFactory(), dataSource));
        configuration.getTypeHandlerRegistry().register(PublicIdTypeHandler.class);
        configuration.addMapper(NoteMapper.class);

        try (SqlSession session =
                new SqlSessionFactoryBuilder().build(configuration).openSession(true)) {
            NoteMapper notes = session.getMapper(NoteMapper.class);
            Note note = new Note(ids.nextId(), PublicId.random(), "Rotate the secret");
            notes.insert(note);
            Note found = notes.find(note.publicId());

            assertThat(found).isEqualTo(note);
            assertThat(notes.find(PublicId.random())).isNull();
        }
    }
}
