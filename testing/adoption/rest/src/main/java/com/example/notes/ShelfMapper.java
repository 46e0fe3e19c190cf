package com.example.notes;

import io.firnid.PublicId;
import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.annotations.Select;

@Mapper
interface ShelfMapper {
    @Select("SELECT name FROM shelf WHERE public_id = #{id}")
    String nameOf(PublicId id);

    @Select("SELECT public_id FROM shelf WHERE name = #{name}")
    PublicId idOf(String name);
}
